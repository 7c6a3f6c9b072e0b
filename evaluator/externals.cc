#include "evaluator/externals.h"

#include <algorithm>
#include <array>

#include "evaluator/objects.h"

namespace branchseed::evaluator {
namespace {

using Alias = std::pair<std::string_view, std::string_view>;

constexpr auto kAliases = std::to_array<Alias>({
    {"EnvironmentError", "OSError"},
    {"IOError", "OSError"},
    {"datetime.UTC", "datetime.timezone.utc"},
    {"json.decoder.JSONDecodeError", "json.JSONDecodeError"},
    {"requests.ConnectTimeout", "requests.exceptions.ConnectTimeout"},
    {"requests.ConnectionError", "requests.exceptions.ConnectionError"},
    {"requests.HTTPError", "requests.exceptions.HTTPError"},
    {"requests.JSONDecodeError", "requests.exceptions.JSONDecodeError"},
    {"requests.ReadTimeout", "requests.exceptions.ReadTimeout"},
    {"requests.RequestException", "requests.exceptions.RequestException"},
    {"requests.Timeout", "requests.exceptions.Timeout"},
    {"requests.TooManyRedirects", "requests.exceptions.TooManyRedirects"},
    {"secrets.compare_digest", "hmac.compare_digest"},
    {"six.binary_type", "bytes"},
    {"six.text_type", "str"},
    {"socket.timeout", "TimeoutError"},
    {"types.NoneType", "NoneType"},
    {"typing.AbstractSet", "collections.abc.Set"},
    {"typing.DefaultDict", "collections.defaultdict"},
    {"typing.Deque", "collections.deque"},
    {"typing.Dict", "dict"},
    {"typing.FrozenSet", "frozenset"},
    {"typing.List", "list"},
    {"typing.Match", "re.Match"},
    {"typing.OrderedDict", "collections.OrderedDict"},
    {"typing.Pattern", "re.Pattern"},
    {"typing.Set", "set"},
    {"typing.Text", "str"},
    {"typing.Tuple", "tuple"},
    {"typing.Type", "type"},
});

constexpr auto kPrefixAliases = std::to_array<Alias>({
    {"attr.", "attrs."},
    {"builtins.", ""},
    {"posixpath.", "os.path."},
    {"typing_extensions.", "typing."},
});

// Those that neither the library nor a model implements, or that are no functions.
constexpr auto kOtherBuiltins = std::to_array<std::string_view>({
    "BaseExceptionGroup",
    "Ellipsis",
    "ExceptionGroup",
    "NotImplemented",
    "__debug__",
    "__import__",
    "aiter",
    "anext",
    "breakpoint",
    "callable",
    "classmethod",
    "compile",
    "complex",
    "delattr",
    "dir",
    "eval",
    "exec",
    "exit",
    "filter",
    "getattr",
    "globals",
    "hasattr",
    "hash",
    "id",
    "input",
    "isinstance",
    "issubclass",
    "iter",
    "locals",
    "map",
    "memoryview",
    "next",
    "object",
    "open",
    "print",
    "property",
    "quit",
    "setattr",
    "staticmethod",
    "super",
    "type",
    "vars",
    "EnvironmentError",
    "IOError",
});

// The library names its operators like functions.
constexpr auto kOperators = std::to_array<std::string_view>({
    "add", "concat", "contains", "delitem", "eq",      "floordiv", "ge",     "getitem",
    "gt",  "iadd",   "iand",     "imul",    "invert",  "ior",      "isub",   "ixor",
    "le",  "lshift", "lt",       "matmul",  "mod",     "mul",      "ne",     "neg",
    "pos", "rshift", "setitem",  "sub",     "truediv", "truth",    "unpack", "xor",
});

constexpr auto kModelledModules = std::to_array<std::string_view>({
    "abc",        "base64",  "binascii",    "builtins", "collections", "collections.abc",
    "contextlib", "copy",    "dataclasses", "enum",     "functools",   "io",
    "itertools",  "json",    "logging",     "math",     "numbers",     "operator",
    "os",         "os.path", "re",          "string",   "struct",      "sys",
    "types",      "typing",  "unicodedata", "warnings",
});

constexpr auto kStandardModules = std::to_array<std::string_view>({
    "__future__", "argparse",     "array",       "ast",       "asyncio",   "bisect",    "calendar",
    "codecs",     "configparser", "contextvars", "csv",       "datetime",  "decimal",   "email",
    "encodings",  "errno",        "fnmatch",     "fractions", "hashlib",   "heapq",     "hmac",
    "html",       "http",         "importlib",   "inspect",   "ipaddress", "keyword",   "locale",
    "mimetypes",  "netrc",        "pathlib",     "pickle",    "platform",  "posixpath", "queue",
    "random",     "shlex",        "shutil",      "socket",    "tempfile",  "textwrap",  "threading",
    "unittest",   "time",         "traceback",   "urllib",    "uuid",      "warnings",  "weakref",
    "xml",        "zlib",         "_evaluator",  "_thread",   "_outside",  "getpass",   "glob",
    "secrets",    "subprocess",
});

constexpr auto kPureModules = std::to_array<std::string_view>({
    "_markupbase",
    "bisect",
    "calendar",
    "collections",
    "colorsys",
    "difflib",
    "email._parseaddr",
    "email.charset",
    "email.errors",
    "email.header",
    "email.message",
    "email._policybase",
    "email.utils",
    "email.parser",
    "email.feedparser",
    "email.policy",
    "email._encoded_words",
    "html.entities",
    "urllib.request",
    "fnmatch",
    "fractions",
    "heapq",
    "html.parser",
    "http",
    "http.cookiejar",
    "http.cookies",
    "inspect",
    "ipaddress",
    "ntpath",
    "pathlib",
    "pathlib._abc",
    "pathlib._local",
    "quopri",
    "shlex",
    "statistics",
    "string",
    "textwrap",
    "urllib.parse",
    "uuid",
});

// What code that also runs on Python 2 tries to import first.
constexpr auto kRemoved = std::to_array<std::string_view>({
    "ConfigParser",
    "Cookie",
    "HTMLParser",
    "Queue",
    "StringIO",
    "UserDict",
    "__builtin__",
    "cPickle",
    "cStringIO",
    "collections.Callable",
    "collections.Iterable",
    "collections.Mapping",
    "collections.MutableMapping",
    "collections.Sequence",
    "cookielib",
    "htmlentitydefs",
    "httplib",
    "itertools.ifilter",
    "itertools.imap",
    "itertools.izip",
    "itertools.izip_longest",
    "thread",
    "urllib.quote",
    "urllib.unquote",
    "urllib.urlencode",
    "urllib2",
    "urlparse",
});

constexpr auto kForWindows =
    std::to_array<std::string_view>({"_winapi", "msvcrt", "winreg", "winsound"});

constexpr auto kHarmless = std::to_array<std::string_view>({
    "click.echo",
    "click.secho",
    "id",
    "inspect.signature",
    "logging.critical",
    "logging.debug",
    "logging.error",
    "logging.exception",
    "logging.info",
    "logging.warning",
    "print",
    "sys.stderr.write",
    "sys.stdout.write",
    "warnings.warn",
});

template <class Names>
bool has(const Names& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

Value version(bool as_text) {
  constexpr int kOldest = 10;
  constexpr int kNewest = 14;
  std::vector<Value> versions;
  for (int minor = kOldest; minor <= kNewest; ++minor) {
    versions.push_back(
        as_text ? Value::str(std::string_view("3." + std::to_string(minor) + ".0"))
                : Value::tuple({Value::integer(3), Value::integer(minor), Value::integer(0)}));
  }
  return make<ByVersion>(std::move(versions));
}

}  // namespace

std::string canonical_name(std::string_view name) {
  for (const auto& [from, to] : kAliases) {
    if (name == from) return std::string(to);
  }
  for (const auto& [from, to] : kPrefixAliases) {
    if (name.starts_with(from)) return std::string(to) + std::string(name.substr(from.size()));
  }
  if (constexpr std::string_view kTyping = "typing."; name.starts_with(kTyping)) {
    std::string abstract = "collections.abc." + std::string(name.substr(kTyping.size()));
    if (library::bases(abstract)) return abstract;
  }
  return std::string(name);
}

Value describe_external(const std::string& name) {
  if (name == "typing.TYPE_CHECKING" || name == "six.PY2") return Value::boolean(false);
  if (name == "__debug__" || name == "six.PY3") return Value::boolean(true);
  if (name == "six.string_types") return Value::tuple({make<External>("str")});
  if (name == "six.integer_types") return Value::tuple({make<External>("int")});
  if (name == "sys.version_info" || name == "sys.version") return version(name == "sys.version");
#ifdef __linux__
  if (name == "sys.platform") return Value::str("linux");
  if (name == "os.name") return Value::str("posix");
#endif
  if (std::optional<Value> constant = library::constant(name)) return *constant;
  return make<External>(name);
}

bool is_builtin_name(std::string_view name) {
  if (has(kOtherBuiltins, name)) return true;
  return !has(kOperators, name) && name != "NoneType" &&
         (library::find(name) != nullptr || library::bases(name).has_value());
}

bool is_modelled_module(std::string_view name) { return has(kModelledModules, name); }

std::optional<bool> is_importable(std::string_view name) {
  const std::string_view top = name.substr(0, name.find('.'));
  if (has(kRemoved, name) || has(kRemoved, top) || has(kForWindows, top)) return false;
  if (has(kModelledModules, top) || has(kStandardModules, top)) return true;
  return std::nullopt;
}

bool is_pure_module(std::string_view name) { return has(kPureModules, name); }

bool is_harmless(std::string_view name) {
  if (constexpr std::string_view kLogger = "logging.Logger."; name.starts_with(kLogger)) {
    const std::string method(name.substr(kLogger.size()));
    return method == "isEnabledFor" || has(kHarmless, "logging." + method);
  }
  return has(kHarmless, name) || name.starts_with("typing.");
}

}  // namespace branchseed::evaluator
