"""Bytes are decoded as Python decodes them."""

import codecs

import pytest

PROGRAM = "def f(a):\n    '''one\n    two'''\n    return a \\\n        + 1  # note\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8])
def test_line_endings_and_byte_order_mark(agrees, ending, mark):
    agrees(mark + PROGRAM.replace("\n", ending).encode())


@pytest.mark.parametrize(
    ("codec", "word"),
    [
        ("UTF_8", "é😀"),
        ("utf-8-unix", "é"),
        ("latin-1", "é\x85"),
        ("iso-latin-1-dos", "é"),
        ("L9", "€"),
        ("iso_8859_2_1987", "ł"),
        ("iso8859_15", "€"),
        ("iso-8859-5", "ж"),
        ("windows-1252", "€"),
        ("1251", "ж"),
        ("cp1255", "שלום"),
        ("cp1258", "a\u0301"),
        ("IBM437", "░"),
        ("koi8_r", "ж"),
        ("mac_roman", "é∆"),
        ("johab", "한"),
        ("tis-620", "ไทย"),
        ("sjis", "表ソ~"),
        ("shift_jis_2004", "表"),
        ("ms932", "表①~"),
        ("euc_jp", "日本"),
        ("iso2022_jp", "日本"),
        ("euc-kr", "한글"),
        ("uhc", "똠"),
        ("gb2312", "中文"),
        ("cp936", "中文"),
        ("gb18030", "😀"),
        ("big5", "許功"),
        ("us-ascii", "a"),
    ],
)
def test_declared_encoding(agrees, codec, word):
    real = {"utf-8-unix": "utf-8", "iso-latin-1-dos": "latin-1"}.get(codec, codec)
    agrees(f"# coding: {codec}\nx = '{word}' + y\n".encode(real) + b"z = '\\n'\n")


@pytest.mark.parametrize(
    "head",
    [
        b"# -*- coding: latin-1 -*-\n",
        b"#!/usr/bin/python\r\n# vim: set fileencoding=latin-1 :\r\n",
        b"\n \t# decoding is hard, coding:\tlatin-1\n",
    ],
)
def test_places_of_a_declaration(agrees, head):
    agrees(head + b"x = '\xe9'\n")


@pytest.mark.parametrize(
    "head", ["\n\n# coding: latin-1\n", "a\n# coding: latin-1\n", "a # coding: latin-1\n"]
)
def test_places_where_a_declaration_does_not_count(agrees, head):
    agrees(head + "x = 'é'\n")


@pytest.mark.parametrize(
    ("head", "line", "message"),
    [
        (b"\n# coding: klingon\n", 2, "The encoding 'klingon' is unknown, so UTF-8 was assumed."),
        (codecs.BOM_UTF8 + b"# coding: latin-1\n", 1, "starts with UTF-8's byte-order mark"),
        (b"\n\nx = '\xe9'\n", 3, "The line is not valid UTF-8; declare the file's real encoding"),
        (b"x = '\xed\xa0\x80'\n", 1, "not valid UTF-8"),
        (b"# coding: ascii\nx\xe9 = 1\n", 2, "not valid ascii"),
        (b"# coding: cp1252\n# \x81\n", 2, "not valid cp1252"),
        (b"\nx = 1\0\n", 2, "The line holds a null byte."),
    ],
)
def test_bad_bytes_are_named_and_the_rest_is_read(parse, head, line, message):
    answer = parse(head + PROGRAM.encode())
    [problem] = answer["problems"]
    assert problem[0] == line
    assert message in problem[1]
    assert answer["scopes"] == ["<module>", "f"]


def test_a_string_with_bad_bytes_has_no_value(parse):
    [damaged, sound] = parse(b"'caf\xe9'\n'\xef\xbf\xbd'")["tree"][-1]
    assert damaged[3][0] == "Opaque"
    assert sound[3][3] == ["str", "\ufffd"]


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_wide_encoding_is_read_and_named(parse, codec):
    answer = parse(("\ufeff" + PROGRAM).encode(codec))
    assert answer["text"] == PROGRAM
    message = f"Python cannot run a {codec[:6].upper()} file; save it as UTF-8."
    assert answer["problems"] == [[0, message]]
