// The classes of the built-ins and the standard library, and their bases.
#include <algorithm>
#include <unordered_map>

#include "evaluator/library/library.h"
#include "evaluator/library/words.h"

namespace branchseed::library {
namespace {

struct Family {
  std::string_view bases;
  std::string_view classes;
};

constexpr Family kFamilies[] = {
    {"", "object"},
    {"object",
     "numbers.Number collections.abc.Hashable collections.abc.Sized "
     "collections.abc.Iterable collections.abc.Container collections.abc.Callable "
     "collections.abc.Awaitable collections.abc.AsyncIterable os.PathLike"},

    {"BaseException",
     "Exception GeneratorExit KeyboardInterrupt SystemExit asyncio.CancelledError"},
    {"Exception",
     "ArithmeticError AssertionError AttributeError BufferError EOFError ImportError LookupError "
     "MemoryError NameError OSError ReferenceError RuntimeError StopAsyncIteration StopIteration "
     "SyntaxError SystemError TypeError ValueError Warning argparse.ArgumentError "
     "argparse.ArgumentTypeError binascii.Incomplete configparser.Error copy.Error csv.Error "
     "http.client.HTTPException locale.Error pickle.PickleError queue.Empty queue.Full re.error "
     "struct.error subprocess.SubprocessError zipfile.BadZipFile zlib.error"},
    {"ArithmeticError",
     "FloatingPointError OverflowError ZeroDivisionError decimal.DecimalException"},
    {"AttributeError", "dataclasses.FrozenInstanceError"},
    {"ImportError", "ModuleNotFoundError"},
    {"LookupError", "IndexError KeyError"},
    {"NameError", "UnboundLocalError"},
    {"OSError",
     "BlockingIOError ChildProcessError ConnectionError FileExistsError FileNotFoundError "
     "InterruptedError IsADirectoryError NotADirectoryError PermissionError ProcessLookupError "
     "TimeoutError shutil.Error socket.gaierror socket.herror urllib.error.URLError"},
    {"OSError ValueError", "io.UnsupportedOperation"},
    {"ConnectionError",
     "BrokenPipeError ConnectionAbortedError ConnectionRefusedError ConnectionResetError"},
    {"RuntimeError", "NotImplementedError RecursionError"},
    {"SyntaxError", "IndentationError"},
    {"IndentationError", "TabError"},
    {"ValueError",
     "UnicodeError binascii.Error calendar.IllegalMonthError ipaddress.AddressValueError "
     "ipaddress.NetmaskValueError "
     "json.JSONDecodeError statistics.StatisticsError"},
    {"UnicodeError", "UnicodeDecodeError UnicodeEncodeError UnicodeTranslateError"},
    {"Warning",
     "BytesWarning DeprecationWarning EncodingWarning FutureWarning ImportWarning "
     "PendingDeprecationWarning ResourceWarning RuntimeWarning SyntaxWarning UnicodeWarning "
     "UserWarning"},
    {"decimal.DecimalException", "decimal.Inexact decimal.InvalidOperation decimal.Rounded"},
    {"decimal.DecimalException ZeroDivisionError", "decimal.DivisionByZero"},
    {"decimal.Inexact decimal.Rounded", "decimal.Overflow"},
    {"pickle.PickleError", "pickle.PicklingError pickle.UnpicklingError"},
    {"subprocess.SubprocessError", "subprocess.CalledProcessError subprocess.TimeoutExpired"},
    {"urllib.error.URLError collections.abc.Iterable", "urllib.error.HTTPError"},
    {"OSError", "requests.exceptions.RequestException"},
    {"requests.exceptions.RequestException",
     "requests.exceptions.ConnectionError requests.exceptions.HTTPError "
     "requests.exceptions.Timeout requests.exceptions.TooManyRedirects"},
    {"requests.exceptions.RequestException json.JSONDecodeError",
     "requests.exceptions.JSONDecodeError"},
    {"requests.exceptions.Timeout", "requests.exceptions.ReadTimeout"},
    {"requests.exceptions.ConnectionError requests.exceptions.Timeout",
     "requests.exceptions.ConnectTimeout"},

    {"numbers.Number", "numbers.Complex"},
    {"numbers.Complex", "numbers.Real"},
    {"numbers.Real", "numbers.Rational"},
    {"numbers.Rational", "numbers.Integral"},
    {"numbers.Number collections.abc.Hashable", "decimal.Decimal"},
    {"numbers.Complex collections.abc.Hashable", "complex"},
    {"numbers.Real collections.abc.Hashable", "float"},
    {"numbers.Rational collections.abc.Hashable", "fractions.Fraction"},
    {"numbers.Integral collections.abc.Hashable", "int"},
    {"int", "bool"},

    {"collections.abc.Iterable", "collections.abc.Iterator collections.abc.Reversible"},
    {"collections.abc.Iterator", "collections.abc.Generator"},
    {"collections.abc.Sized collections.abc.Iterable collections.abc.Container",
     "collections.abc.Collection"},
    {"collections.abc.Reversible collections.abc.Collection", "collections.abc.Sequence"},
    {"collections.abc.Collection", "collections.abc.Mapping collections.abc.Set"},
    {"collections.abc.Sequence", "collections.abc.MutableSequence"},
    {"collections.abc.Mapping", "collections.abc.MutableMapping"},
    {"collections.abc.Set", "collections.abc.MutableSet"},
    {"collections.abc.Sized", "collections.abc.MappingView"},
    {"collections.abc.MappingView collections.abc.Set",
     "collections.abc.ItemsView collections.abc.KeysView"},
    {"collections.abc.MappingView collections.abc.Collection", "collections.abc.ValuesView"},

    {"collections.abc.Sequence collections.abc.Hashable", "bytes memoryview range str tuple"},
    {"collections.abc.MutableSequence", "bytearray list collections.deque"},
    {"collections.abc.Set collections.abc.Hashable", "frozenset"},
    {"collections.abc.MutableSet", "set"},
    {"collections.abc.MutableMapping collections.abc.Reversible", "dict"},
    {"dict", "collections.Counter collections.OrderedDict collections.defaultdict"},
    {"collections.abc.KeysView collections.abc.Reversible", "dict_keys"},
    {"collections.abc.ItemsView collections.abc.Reversible", "dict_items"},
    {"collections.abc.ValuesView collections.abc.Reversible collections.abc.Hashable",
     "dict_values"},
    {"collections.abc.Iterator collections.abc.Hashable",
     "callable_iterator dict_reverseitemiterator dict_reversekeyiterator "
     "dict_reversevalueiterator enumerate io.IOBase list_reverseiterator range_iterator reversed "
     "zip"},
    {"io.IOBase", "io.BufferedIOBase io.RawIOBase io.TextIOBase"},
    {"io.BufferedIOBase", "io.BytesIO"},
    {"io.TextIOBase", "io.StringIO"},
    {"collections.abc.Hashable", "BaseException NoneType re.Match re.Pattern struct.Struct"},
    {"object", "slice"},
    {"os.PathLike collections.abc.Hashable", "pathlib.PurePath"},
    {"pathlib.PurePath", "pathlib.Path"},
    {"collections.abc.Hashable", "enum.Enum"},
    {"enum.Enum int", "enum.IntEnum"},
    {"enum.Enum str", "enum.StrEnum"},
};

using Hierarchy = std::unordered_map<std::string_view, std::vector<std::string_view>>;

const Hierarchy& hierarchy() {
  static const Hierarchy kHierarchy = [] {
    Hierarchy all;
    for (const Family& family : kFamilies) {
      for (const std::string_view name : words(family.classes)) all[name] = words(family.bases);
    }
    return all;
  }();
  return kHierarchy;
}

// With each class's bases, theirs, and so on.
const Hierarchy& ancestry() {
  static const Hierarchy kAncestry = [] {
    Hierarchy all = hierarchy();
    for (auto& [name, ancestors] : all) {
      for (std::size_t i = 0; i < ancestors.size(); ++i) {
        const auto further = hierarchy().find(ancestors[i]);
        if (further == hierarchy().end()) continue;
        for (const std::string_view base : further->second) {
          if (std::ranges::count(ancestors, base) == 0) ancestors.push_back(base);
        }
      }
    }
    return all;
  }();
  return kAncestry;
}

}  // namespace

std::optional<std::vector<std::string_view>> bases(std::string_view type) {
  const auto found = hierarchy().find(type);
  return found == hierarchy().end() ? std::nullopt : std::optional(found->second);
}

bool is_subtype(std::string_view type, std::string_view base) {
  if (type == base || base == "object") return true;
  const auto found = ancestry().find(type);
  return found != ancestry().end() && std::ranges::find(found->second, base) != found->second.end();
}

}  // namespace branchseed::library
