// The constants of the standard modules that the library itself models.
#include <bit>
#include <cerrno>
#include <limits>
#include <numbers>

#include "evaluator/library/library.h"
#include "evaluator/library/words.h"
#include "value/regex/tree.h"
#include "value/utf8.h"

namespace branchseed::library {
namespace {

using namespace std::string_view_literals;
using Float = std::numeric_limits<double>;

template <class T>
struct Constant {
  std::string_view names;
  T value;
};

#define BRANCHSEED_ERRNO(name) {"errno." #name, name}

constexpr Constant<std::int64_t> kIntegers[] = {
    {"sys.maxsize", std::numeric_limits<std::ptrdiff_t>::max()},
    {"sys.maxunicode", 0x10FFFF},
    {"sys.float_info.dig", Float::digits10},
    {"sys.float_info.mant_dig", Float::digits},
    {"sys.float_info.max_exp", Float::max_exponent},
    {"sys.float_info.min_exp", Float::min_exponent},
    {"sys.float_info.max_10_exp", Float::max_exponent10},
    {"sys.float_info.min_10_exp", Float::min_exponent10},
    {"io.SEEK_SET os.SEEK_SET logging.NOTSET csv.QUOTE_MINIMAL re.NOFLAG", 0},
    {"io.SEEK_CUR os.SEEK_CUR datetime.MINYEAR csv.QUOTE_ALL", 1},
    {"io.SEEK_END os.SEEK_END csv.QUOTE_NONNUMERIC", 2},
    {"csv.QUOTE_NONE", 3},
    {"subprocess.PIPE", -1},
    {"subprocess.STDOUT", -2},
    {"subprocess.DEVNULL", -3},
    {"datetime.MAXYEAR", 9999},
    {"logging.DEBUG", 10},
    {"logging.INFO", 20},
    {"logging.WARNING logging.WARN", 30},
    {"logging.ERROR", 40},
    {"logging.CRITICAL logging.FATAL", 50},
    {"zlib.MAX_WBITS", 15},
    {"re.IGNORECASE re.I", regex::kIgnoreCase},
    {"re.LOCALE re.L", regex::kLocale},
    {"re.MULTILINE re.M", regex::kMultiline},
    {"re.DOTALL re.S", regex::kDotAll},
    {"re.UNICODE re.U", regex::kUnicode},
    {"re.VERBOSE re.X", regex::kVerbose},
    {"re.ASCII re.A", regex::kAscii},
    BRANCHSEED_ERRNO(EACCES),
    BRANCHSEED_ERRNO(EAGAIN),
    BRANCHSEED_ERRNO(EBADF),
    BRANCHSEED_ERRNO(EBUSY),
    BRANCHSEED_ERRNO(ECHILD),
    BRANCHSEED_ERRNO(ECONNREFUSED),
    BRANCHSEED_ERRNO(ECONNRESET),
    BRANCHSEED_ERRNO(EEXIST),
    BRANCHSEED_ERRNO(EINTR),
    BRANCHSEED_ERRNO(EINVAL),
    BRANCHSEED_ERRNO(EIO),
    BRANCHSEED_ERRNO(EISDIR),
    BRANCHSEED_ERRNO(ELOOP),
    BRANCHSEED_ERRNO(ENOENT),
    BRANCHSEED_ERRNO(ENOSPC),
    BRANCHSEED_ERRNO(ENOSYS),
    BRANCHSEED_ERRNO(ENOTDIR),
    BRANCHSEED_ERRNO(ENOTEMPTY),
    BRANCHSEED_ERRNO(EPERM),
    BRANCHSEED_ERRNO(EPIPE),
    BRANCHSEED_ERRNO(ESRCH),
    BRANCHSEED_ERRNO(ETIMEDOUT),
    BRANCHSEED_ERRNO(EWOULDBLOCK),
    BRANCHSEED_ERRNO(EXDEV),
};

constexpr Constant<double> kFloats[] = {
    {"math.pi", std::numbers::pi},        {"math.tau", 2 * std::numbers::pi},
    {"math.e", std::numbers::e},          {"math.inf", Float::infinity()},
    {"math.nan", Float::quiet_NaN()},     {"sys.float_info.epsilon", Float::epsilon()},
    {"sys.float_info.max", Float::max()}, {"sys.float_info.min", Float::min()},
};

constexpr bool kLittleEndian = std::endian::native == std::endian::little;

constexpr Constant<std::string_view> kStrings[] = {
    {"string.ascii_lowercase", "abcdefghijklmnopqrstuvwxyz"},
    {"string.ascii_uppercase", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"},
    {"string.ascii_letters", "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"},
    {"string.digits", "0123456789"},
    {"string.hexdigits", "0123456789abcdefABCDEF"},
    {"string.octdigits", "01234567"},
    {"string.punctuation", R"(!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~)"},
    {"string.whitespace", " \t\n\r\v\f"},
    {"os.sep os.path.sep", "/"},
    {"os.curdir os.extsep os.path.curdir os.path.extsep", "."},
    {"os.pardir os.path.pardir", ".."},
    {"os.pathsep os.path.pathsep", ":"},
    {"os.devnull os.path.devnull", "/dev/null"},
    {"os.linesep", "\n"},
    {"decimal.ROUND_CEILING", "ROUND_CEILING"},
    {"decimal.ROUND_DOWN", "ROUND_DOWN"},
    {"decimal.ROUND_FLOOR", "ROUND_FLOOR"},
    {"decimal.ROUND_HALF_DOWN", "ROUND_HALF_DOWN"},
    {"decimal.ROUND_HALF_EVEN", "ROUND_HALF_EVEN"},
    {"decimal.ROUND_HALF_UP", "ROUND_HALF_UP"},
    {"decimal.ROUND_UP", "ROUND_UP"},
    {"sys.byteorder", kLittleEndian ? "little" : "big"},
};

constexpr Constant<std::string_view> kBytes[] = {
    {"codecs.BOM_UTF8", "\xef\xbb\xbf"},
    {"codecs.BOM_UTF16_LE codecs.BOM_LE", "\xff\xfe"},
    {"codecs.BOM_UTF16_BE codecs.BOM_BE", "\xfe\xff"},
    {"codecs.BOM_UTF16 codecs.BOM", kLittleEndian ? "\xff\xfe" : "\xfe\xff"},
    {"codecs.BOM_UTF32_LE", "\xff\xfe\0\0"sv},
    {"codecs.BOM_UTF32_BE", "\0\0\xfe\xff"sv},
    {"codecs.BOM_UTF32", kLittleEndian ? "\xff\xfe\0\0"sv : "\0\0\xfe\xff"sv},
};

template <class T, std::size_t N>
const T* look_up(const Constant<T> (&table)[N], std::string_view name) {
  for (const Constant<T>& row : table) {
    if (row.names.find(name) != std::string_view::npos && has_word(row.names, name))
      return &row.value;
  }
  return nullptr;
}

}  // namespace

std::optional<Value> constant(std::string_view dotted_name) {
  if (const auto* number = look_up(kIntegers, dotted_name)) return Value::integer(*number);
  if (const auto* number = look_up(kFloats, dotted_name)) return Value::real(*number);
  if (const auto* text = look_up(kStrings, dotted_name)) return Value::str(*text);
  if (const auto* bytes = look_up(kBytes, dotted_name)) return Value::bytes(widen(*bytes));
  if (has_word("os.altsep os.path.altsep", dotted_name)) return Value::none();
  if (dotted_name == "string.printable") {
    std::string all;
    for (const auto part :
         words("string.digits string.ascii_letters string.punctuation string.whitespace")) {
      all += *look_up(kStrings, part);
    }
    return Value::str(all);
  }
  if (dotted_name == "keyword.kwlist") {
    Value list = Value::list({});
    for (const auto keyword : words(kKeywords)) list.items().push_back(Value::str(keyword));
    return list;
  }
  return std::nullopt;
}

}  // namespace branchseed::library
