from branchseed.pynguin.starts import starts_of


def test_variables_are_put_in_place_after_the_receivers_history():
    code = (
        "var_0 = 'a'\n"
        "var_1 = shop_.Cart(owner = var_0)\n"
        "var_1.limit = 3\n"
        "var_2 = var_1.add([var_0, shop_.Kind.BOOK])\n"
        "shop_.total(var_1)\n"
    )
    cart = "subject = Cart(owner='a')\nsubject.limit = 3"
    assert starts_of(code, "shop_")[2:] == [
        cart,
        f"{cart}\nsubject.add(['a', Kind.BOOK])",
        "total(Cart(owner='a'))",
    ]


def test_a_text_that_doubles_at_every_statement_is_given_up():
    code = "var_0 = 'a'\n" + "".join(f"var_{n + 1} = [var_{n}, var_{n}]\n" for n in range(60))
    starts = starts_of(code + "shop_.f(var_60)\nshop_.f(var_0)", "shop_")
    assert starts[-2:] == ["", "f('a')"]
