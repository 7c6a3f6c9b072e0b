"""What the RPC target serves."""


def check(word, code):
    if word == code.text:
        return 1
    return 0
