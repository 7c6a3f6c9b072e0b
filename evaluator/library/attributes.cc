// Which attributes the instances of built-in types have.
#include <algorithm>

#include "evaluator/library/library.h"
#include "evaluator/library/words.h"

namespace branchseed::library {
namespace {

struct Attributes {
  std::string_view type;
  std::string_view plain;
  std::string_view special;  // Without their underscores.
  std::string_view varying;  // Only some of Python 3.10 to 3.14 have these.
};

// Every type also has what the first row lists.
constexpr Attributes kAttributes[] = {
    {"object", "",
     "class delattr dir doc eq format ge getattribute gt hash init init_subclass le lt ne new "
     "reduce reduce_ex repr setattr sizeof str subclasshook",
     "__getstate__"},
    {"NoneType", "", "bool", ""},
    {"int",
     "as_integer_ratio bit_count bit_length conjugate denominator from_bytes imag numerator real "
     "to_bytes",
     "abs add and bool ceil divmod float floor floordiv getnewargs index int invert lshift mod mul "
     "neg or pos pow radd rand rdivmod rfloordiv rlshift rmod rmul ror round rpow rrshift rshift "
     "rsub rtruediv rxor sub truediv trunc xor",
     "is_integer"},
    {"float", "as_integer_ratio conjugate fromhex hex imag is_integer real",
     "abs add bool ceil divmod float floor floordiv getformat getnewargs int mod mul neg pos pow "
     "radd rdivmod rfloordiv rmod rmul round rpow rsub rtruediv sub truediv trunc",
     "__setformat__ from_number"},
    {"str",
     "capitalize casefold center count encode endswith expandtabs find format format_map index "
     "isalnum isalpha isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace "
     "istitle isupper join ljust lower lstrip maketrans partition removeprefix removesuffix "
     "replace rfind rindex rjust rpartition rsplit rstrip split splitlines startswith strip "
     "swapcase title translate upper zfill",
     "add contains getitem getnewargs iter len mod mul rmod rmul", ""},
    {"bytes",
     "capitalize center count decode endswith expandtabs find fromhex hex index isalnum isalpha "
     "isascii isdigit islower isspace istitle isupper join ljust lower lstrip maketrans partition "
     "removeprefix removesuffix replace rfind rindex rjust rpartition rsplit rstrip split "
     "splitlines startswith strip swapcase title translate upper zfill",
     "add contains getitem getnewargs iter len mod mul rmod rmul", "__buffer__ __bytes__"},
    {"bytearray",
     "append capitalize center clear copy count decode endswith expandtabs extend find fromhex hex "
     "index insert isalnum isalpha isascii isdigit islower isspace istitle isupper join ljust "
     "lower lstrip maketrans partition pop remove removeprefix removesuffix replace reverse rfind "
     "rindex rjust rpartition rsplit rstrip split splitlines startswith strip swapcase title "
     "translate upper zfill",
     "add alloc contains delitem getitem iadd imul iter len mod mul rmod rmul setitem",
     "__buffer__ __release_buffer__ resize"},
    {"list", "append clear copy count extend index insert pop remove reverse sort",
     "add class_getitem contains delitem getitem iadd imul iter len mul reversed rmul setitem", ""},
    {"tuple", "count index", "add class_getitem contains getitem getnewargs iter len mul rmul", ""},
    {"set",
     "add clear copy difference difference_update discard intersection intersection_update "
     "isdisjoint issubset issuperset pop remove symmetric_difference symmetric_difference_update "
     "union update",
     "and class_getitem contains iand ior isub iter ixor len or rand ror rsub rxor sub xor", ""},
    {"frozenset",
     "copy difference intersection isdisjoint issubset issuperset symmetric_difference union",
     "and class_getitem contains iter len or rand ror rsub rxor sub xor", ""},
    {"dict", "clear copy fromkeys get items keys pop popitem setdefault update values",
     "class_getitem contains delitem getitem ior iter len or reversed ror setitem", ""},
    {"range", "count index start step stop", "bool contains getitem iter len reversed", ""},
    {"slice", "indices start step stop", "", "__class_getitem__"},
    {"dict_keys", "isdisjoint mapping",
     "and contains iter len or rand reversed ror rsub rxor sub xor", ""},
    {"dict_values", "mapping", "iter len reversed", ""},
    {"dict_items", "isdisjoint mapping",
     "and contains iter len or rand reversed ror rsub rxor sub xor", ""},
    {"re.Pattern",
     "findall finditer flags fullmatch groupindex groups match pattern scanner search split sub "
     "subn",
     "class_getitem copy deepcopy module", ""},
    {"re.Match",
     "end endpos expand group groupdict groups lastgroup lastindex pos re regs span start string",
     "class_getitem copy deepcopy getitem module", ""},
    {"io.StringIO",
     "_checkClosed _checkReadable _checkSeekable _checkWritable close closed detach encoding "
     "errors fileno flush getvalue isatty line_buffering newlines read readable readline readlines "
     "seek seekable tell truncate writable write writelines",
     "del dict enter exit iter next setstate", "__module__"},
    {"io.BytesIO",
     "_checkClosed _checkReadable _checkSeekable _checkWritable close closed detach fileno flush "
     "getbuffer getvalue isatty read read1 readable readinto readinto1 readline readlines seek "
     "seekable tell truncate writable write writelines",
     "del dict enter exit iter next setstate", "__module__"},
    {"struct.Struct", "format iter_unpack pack pack_into size unpack unpack_from", "module", ""},
};

}  // namespace

std::optional<bool> has_attribute(std::string_view type, std::string_view attribute) {
  const auto* own =
      std::ranges::find(kAttributes, type == "bool" ? "int" : type, &Attributes::type);
  if (own == std::end(kAttributes)) return std::nullopt;
  const bool special =
      attribute.size() > 4 && attribute.starts_with("__") && attribute.ends_with("__");
  for (const Attributes* row : {own, std::begin(kAttributes)}) {
    if (has_word(row->varying, attribute)) return std::nullopt;
    if (special ? has_word(row->special, attribute.substr(2, attribute.size() - 4))
                : has_word(row->plain, attribute)) {
      return true;
    }
  }
  return false;
}

}  // namespace branchseed::library
