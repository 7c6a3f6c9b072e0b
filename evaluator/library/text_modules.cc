// Small functions on text from urllib.parse, html, shlex, textwrap, keyword, hmac and sys.
#include <algorithm>

#include "evaluator/library/arguments.h"
#include "evaluator/library/codecs.h"
#include "evaluator/library/registry.h"
#include "evaluator/library/words.h"
#include "value/characters.h"
#include "value/repr.h"
#include "value/unicode.h"
#include "value/utf8.h"

namespace branchseed::library {
namespace {

// These functions are written in Python and do not check types, so what another type raises is an
// accident of the version.
const Text& duck_str(const Value& value) {
  if (!value.is(Kind::kStr)) unsupported(type_name(value) + " in place of str");
  return value.text();
}

const Text& duck_text(const Value& value) {
  return value.is(Kind::kBytes) ? value.text() : duck_str(value);
}

std::string codec_name(const Value& name, std::string_view fallback) {
  if (given(name)) duck_str(name);
  return name_argument(given(name) ? name : Value(), fallback);
}

template <bool Plus>
Value quote(const Arguments& arguments) {
  const auto [text, safe, encoding, errors] =
      parameters<1>(arguments, {"string", "safe", "encoding", "errors"});
  Text bytes = duck_text(text);
  const Text kept = U"_.-~" + (safe.known() ? duck_text(safe) : Plus ? U"" : U"/");
  check_work(bytes.size(), kept.size());
  if (!text.is(Kind::kStr)) {
    if (given(encoding) || given(errors)) fail("TypeError", "bytes take no encoding");
  } else if (!bytes.empty()) {
    bytes = encode(bytes, codec_name(encoding, "utf-8"), codec_name(errors, "strict"));
  }
  const bool plus = Plus && is_one_of(' ', text.text());
  Text out;
  for (const char32_t c : bytes) {
    if (plus && c == ' ') {
      out += '+';
    } else if (ascii::is_alnum(c) || (c < 0x80 && is_one_of(c, kept))) {
      out += c;
    } else {
      out += U"%" + ascii::upper(widen(hex_digits(c, 2)));
    }
  }
  return text_value(Kind::kStr, out);
}

Text unescape_percents(TextView rest) {
  Text out;
  while (!rest.empty()) {
    const auto byte = rest.front() == '%' ? read_hex(rest.substr(1), 2) : std::nullopt;
    out += byte.value_or(rest.front());
    rest.remove_prefix(byte ? 3 : 1);
  }
  return out;
}

Value unquote_to_bytes(const Arguments& arguments) {
  const auto [text] = parameters<1>(arguments, {"string"});
  return Value::bytes(
      unescape_percents(text.is(Kind::kStr) ? encode(text.text(), "utf-8") : duck_text(text)));
}

template <bool Plus>
Value unquote(const Arguments& arguments) {
  const auto [source, encoding, errors] =
      parameters<1>(arguments, {"string", "encoding", "errors"});
  if (encoding.is(Kind::kNone) || errors.is(Kind::kNone)) unsupported("None for a codec");
  Text text = Plus ? duck_str(source) : duck_text(source);
  if (Plus) std::ranges::replace(text, U'+', U' ');
  const std::string codec = codec_name(encoding, "utf-8");
  const std::string handler = codec_name(errors, "replace");
  if (source.is(Kind::kBytes)) return Value::str(decode(unescape_percents(text), codec, handler));
  if (!is_one_of('%', text)) return Value::str(std::move(text));
  // Each run of ASCII is decoded by itself.
  Text out;
  for (auto at = text.begin(); at != text.end();) {
    const auto end = std::find_if(at, text.end(), [](char32_t c) { return c >= 0x80; });
    out += at == end ? Text(1, *at) : decode(unescape_percents({at, end}), codec, handler);
    at = std::max(end, at + 1);
  }
  return text_value(Kind::kStr, out);
}

// The first three are always escaped.
constexpr std::pair<char32_t, TextView> kEntities[] = {
    {'&', U"&amp;"}, {'<', U"&lt;"}, {'>', U"&gt;"}, {'"', U"&quot;"}, {'\'', U"&#x27;"}};

Value html_escape(const Arguments& arguments) {
  const auto [text, quotes] = parameters<1>(arguments, {"s", "quote"});
  const auto entities = std::span(kEntities).first(flag_argument(quotes, true) ? 5 : 3);
  Text out;
  for (const char32_t c : duck_str(text)) {
    const auto entity = std::ranges::find(entities, c, &std::pair<char32_t, TextView>::first);
    out += entity == entities.end() ? TextView(&c, 1) : entity->second;
  }
  return text_value(Kind::kStr, out);
}

Value html_unescape(const Arguments& arguments) {
  const auto [text] = parameters<1>(arguments, {"s"});
  Text out;
  for (TextView rest = duck_str(text); !rest.empty();) {
    const auto* entity = std::ranges::find_if(
        kEntities, [&](const auto& candidate) { return rest.starts_with(candidate.second); });
    const bool named = entity != std::end(kEntities);
    if (!named && rest.front() == '&' && rest.size() > 1 && !ascii::is_space(rest[1])) {
      unsupported("HTML's other entities");
    }
    out += named ? entity->first : rest.front();
    rest.remove_prefix(named ? entity->second.size() : 1);
  }
  return Value::str(std::move(out));
}

Value shell_quote(const Arguments& arguments) {
  const auto [word] = parameters<1>(arguments, {"s"});
  const auto safe = [](char32_t c) { return ascii::is_alnum(c) || is_one_of(c, U"_@%+=:,./-"); };
  if (!duck_str(word).empty() && std::ranges::all_of(word.text(), safe)) return word;
  Text out = U"'";
  for (const char32_t c : word.text()) out += c == '\'' ? UR"('"'"')" : TextView(&c, 1);
  return text_value(Kind::kStr, out + U"'");
}

Value dedent(const Arguments& arguments) {
  const auto [text] = parameters<1>(arguments, {"text"});
  std::vector<TextView> lines;
  std::optional<TextView> margin;
  const TextView all = duck_str(text);
  for (std::size_t at = 0; at <= all.size();) {
    const TextView line = all.substr(at, all.find('\n', at) - at);
    at += line.size() + 1;
    const std::size_t indent = line.find_first_not_of(U" \t");
    lines.push_back(indent == TextView::npos ? U"" : line);
    if (indent == TextView::npos) continue;
    if (unicode::is_space(line[indent])) unsupported("a blank on which versions differ");
    const TextView shared = margin.value_or(line.substr(0, indent));
    margin = TextView(shared.begin(), std::ranges::mismatch(shared, line).in1);
  }
  Text out;
  for (const TextView& line : lines) {
    out.append(&line == lines.data() ? U"" : U"\n")
        .append(line.empty() ? line : line.substr(margin->size()));
  }
  return Value::str(std::move(out));
}

Value is_keyword(const Value& word) {
  if (!is_builtin(word)) unsupported("whether " + type_name(word) + " is a keyword");
  if (!word.is(Kind::kSet)) hash(word);
  return Value::boolean(word.is(Kind::kStr) && has_word(kKeywords, to_utf8(word.text())));
}

Value compare_digests(const Value& a, const Value& b) {
  if (!a.is(Kind::kStr) || !b.is(Kind::kStr)) {
    if (!is_builtin(b)) unsupported("a digest such as " + type_name(b));
    return Value::boolean(bytes_argument(a) == bytes_argument(b));
  }
  if (!ascii::holds_all(a.text() + b.text())) fail("TypeError", "a digest is not ASCII");
  return Value::boolean(a.text() == b.text());
}

Value intern(const Value& text) { return Value::str(str_argument(text)); }

constexpr Primitive kPrimitives[] = {
    {"urllib.parse.quote", quote<false>},
    {"urllib.parse.quote_plus", quote<true>},
    {"urllib.parse.unquote", unquote<false>},
    {"urllib.parse.unquote_plus", unquote<true>},
    {"urllib.parse.unquote_to_bytes", unquote_to_bytes},
    {"html.escape", html_escape},
    {"html.unescape", html_unescape},
    {"shlex.quote", shell_quote},
    {"textwrap.dedent", dedent},
    {"keyword.iskeyword", unary<is_keyword>},
    {"hmac.compare_digest", binary<compare_digests>},
    {"sys.intern", unary<intern>},
};

}  // namespace

Primitives text_module_primitives() { return kPrimitives; }

}  // namespace branchseed::library
