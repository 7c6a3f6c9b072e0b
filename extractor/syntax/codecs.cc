#include "extractor/syntax/codecs.h"

#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>

#include "value/characters.h"

namespace branchseed::syntax {
namespace {

struct Codec {
  std::string_view iconv_name;
  std::string_view python_names;  // As squeeze() gives them, with a space on both sides.
};

// Numbered families (cp1252, iso8859_5) follow a rule and need no row.
constexpr Codec kCodecs[] = {
    {"UTF-8", " utf8 utf u8 utf8sig utf8ucs2 utf8ucs4 cp65001 "},
    {"UTF-7", " utf7 u7 unicode11utf7 "},
    {"ASCII",
     " ascii usascii us 646 cp367 ibm367 csascii iso646us isoir6 iso646irv1991 ansix341968"
     " ansix341986 "},
    {"ISO-8859-1",
     " latin1 latin l1 isolatin1 8859 iso8859 cp819 ibm819 csisolatin1 isoir100 charmap "},
    {"ISO-8859-2", " latin2 l2 csisolatin2 isoir101 "},
    {"ISO-8859-3", " latin3 l3 csisolatin3 isoir109 "},
    {"ISO-8859-4", " latin4 l4 csisolatin4 isoir110 "},
    {"ISO-8859-5", " cyrillic csisolatincyrillic isoir144 "},
    {"ISO-8859-6", " arabic asmo708 ecma114 csisolatinarabic isoir127 "},
    {"ISO-8859-7", " greek greek8 ecma118 elot928 csisolatingreek isoir126 "},
    {"ISO-8859-8", " hebrew csisolatinhebrew isoir138 "},
    {"ISO-8859-9", " latin5 l5 csisolatin5 isoir148 "},
    {"ISO-8859-10", " latin6 l6 csisolatin6 isoir157 "},
    {"ISO-8859-11", " thai "},
    {"ISO-8859-13", " latin7 l7 "},
    {"ISO-8859-14", " latin8 l8 isoceltic isoir199 "},
    {"ISO-8859-15", " latin9 l9 "},
    {"ISO-8859-16", " latin10 l10 isoir226 "},
    {"TIS-620", " tis620 tis6200 tis62025290 tis62025291 isoir166 "},
    {"KOI8-R", " koi8r cskoi8r "},
    {"KOI8-U", " koi8u "},
    {"KOI8-T", " koi8t "},
    {"RK1048", " kz1048 rk1048 strk10482002 "},
    {"PT154", " ptcp154 pt154 cp154 csptcp154 cyrillicasian "},
    {"HP-ROMAN8", " hproman8 roman8 r8 cp1051 ibm1051 "},
    {"MACINTOSH", " macroman macintosh "},
    {"MAC-CYRILLIC", " maccyrillic "},
    {"MAC-CENTRALEUROPE", " maclatin2 maccentraleurope maccenteuro "},
    {"CP861", " cpis "},
    {"CP869", " cpgr "},
    {"CP1125", " ruscii cp866u "},
    {"SHIFT_JIS", " shiftjis sjis csshiftjis xmacjapanese "},
    {"SHIFT_JISX0213", " shiftjisx0213 sjisx0213 shiftjis2004 sjis2004 "},
    {"CP932", " mskanji windows31j "},
    {"EUC-JP", " eucjp ujis "},
    {"EUC-JISX0213", " eucjisx0213 eucjis2004 jisx0213 "},
    {"ISO-2022-JP", " iso2022jp csiso2022jp "},
    {"ISO-2022-JP-2", " iso2022jp1 iso2022jp2 iso2022jpext "},
    {"ISO-2022-JP-3", " iso2022jp3 iso2022jp2004 "},
    {"ISO-2022-KR", " iso2022kr csiso2022kr "},
    {"EUC-KR", " euckr korean ksc5601 ksc56011987 ksx1001 xmackorean "},
    {"CP949", " uhc "},
    {"JOHAB", " johab cp1361 ms1361 "},
    {"EUC-CN",
     " gb2312 chinese euccn eucgb2312cn gb23121980 gb231280 isoir58 csiso58gb231280"
     " xmacsimpchinese "},
    {"GBK", " gbk "},
    {"GB18030", " gb18030 gb180302000 "},
    {"BIG5", " big5 big5tw csbig5 xmactradchinese "},
    {"BIG5-HKSCS", " big5hkscs hkscs "},
};

// Lower-case letters and digits only.
std::string squeeze(std::string_view name) {
  std::string result;
  for (const char c : name) {
    if (ascii::is_alnum(c)) result += ascii::lower(c);
  }
  return result;
}

std::string iconv_name(std::string_view codec) {
  std::string name = squeeze(codec);
  // Python ignores the line-ending suffix that Emacs adds.
  for (const std::string_view suffix : {"unix", "dos", "mac"}) {
    if (name.ends_with(suffix)) name.resize(name.size() - suffix.size());
  }
  for (const Codec& known : kCodecs) {
    if (known.python_names.find(' ' + name + ' ') != std::string_view::npos) {
      return std::string(known.iconv_name);
    }
  }
  if (name.starts_with("iso8859")) {
    const std::string part = name.substr(7);
    return "ISO-8859-" + (part.size() > 4 ? part.substr(0, part.size() - 4) : part);  // No year.
  }
  for (const std::string_view family : {"cp", "windows", "ibm", "csibm", "ms", ""}) {
    if (name.starts_with(family) &&
        name.find_first_not_of("0123456789", family.size()) == std::string::npos) {
      return "CP" + name.substr(family.size());
    }
  }
  return std::string(codec);
}

struct Repair {
  std::string_view iconv_name, from, to;
};

// Where iconv's table and Python's give different characters for the same byte.
constexpr Repair kRepairs[] = {
    {"SHIFT_JIS", "\u00A5", "\\"},     {"SHIFT_JIS", "\u203E", "~"},
    {"JOHAB", "\u20A9", "\\"},         {"MACINTOSH", "\u0394", "\u2206"},
    {"MACINTOSH", "\uE01E", "\uF8FF"}, {"MAC-CYRILLIC", "\u00A4", "\u20AC"},
    {"CP856", "\u203E", "\u00AF"},     {"CP856", "\u2022", "\u00B7"},
};

std::string repaired(std::string_view text, const Repair& repair) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(repair.from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(repair.to);
    text.remove_prefix(at + repair.from.size());
  }
  return result.append(text);
}

}  // namespace

bool names_utf8(std::string_view codec) { return iconv_name(codec) == "UTF-8"; }

std::optional<std::string> transcode(std::string_view bytes, std::string_view codec) {
  const std::string name = iconv_name(codec);
  iconv_t opened = iconv_open("UTF-8", name.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) return std::nullopt;
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);

  std::string text;
  const auto convert = [&](char** in, std::size_t* in_left) {
    std::array<char, 4096> buffer;
    char* out = buffer.data();
    std::size_t out_left = buffer.size();
    const bool stopped = iconv(opened, in, in_left, &out, &out_left) == std::size_t(-1);
    const bool valid = !stopped || errno == E2BIG;
    text.append(buffer.data(), out);
    return valid;
  };
  // iconv would compose these two's letters with their accents, unless it gets one at a time.
  const std::size_t step = name == "CP1255" || name == "CP1258" ? 1 : bytes.size();
  for (std::size_t start = 0; start < bytes.size(); start += step) {
    char* in = const_cast<char*>(&bytes[start]);  // iconv does not write to it.
    for (std::size_t left = step; left > 0;) {
      if (convert(&in, &left)) continue;
      text += '\xFF';
      if (left == 0) break;
      ++in;
      --left;
    }
    convert(nullptr, nullptr);  // Some converters hold a character back.
  }
  for (const Repair& repair : kRepairs) {
    if (repair.iconv_name == name) text = repaired(text, repair);
  }
  return text;
}

}  // namespace branchseed::syntax
