#include "solver/staging.h"

#include <algorithm>
#include <chrono>
#include <span>

#include "solver/outside_inputs.h"
#include "solver/tuning.h"

namespace branchseed::solver {
namespace {

using evaluator::Arrangement;
using Group = std::vector<const Arrangement*>;

constexpr std::string_view kHome = "~/";

Value text(std::string_view utf8) { return Value::str(utf8); }

Surrounding::Data data_of(const Value& value) {
  if (value.is(Kind::kStr)) return to_utf8(value.text());
  if (value.is(Kind::kInt)) return value.as_int().small().value_or(0);
  if (!value.is_sequence()) return {};
  std::vector<std::string> words;
  for (const Value& word : value.items()) words.push_back(to_utf8(word.text()));
  return words;
}

std::string joined(std::span<const std::string> parts) {
  std::string all;
  for (const std::string& part : parts) all.append(all.empty() ? "" : ", ").append(part);
  return all;
}

class Stager {
 public:
  explicit Stager(Speller& speller) : speller_(speller) {}

  Stage stage(const Group& all, Run::Use use) {
    const auto of = [&](std::string_view kind, std::string_view other = {}) {
      Group some;
      std::ranges::copy_if(all, std::back_inserter(some), [&](const Arrangement* each) {
        return each->kind == kind || each->kind == other;
      });
      return some;
    };
    // Folders come first, since making them may use what the rest replaces.
    files(of("file", "folder"));
    variables(of("variable"));
    for (const Arrangement* each : of("input")) {
      add(*each);
      manage("<unittest.mock>.patch('sys.stdin', <io>.StringIO(%))", each->parts);
    }
    for (const Arrangement* each : of("arguments")) {
      add(*each);
      Value words = shallow_copy(each->parts[0]);
      words.items().insert(words.items().begin(), text("program"));
      manage("<unittest.mock>.patch('sys.argv', %)", {words});
    }
    moment(of("moment"));
    for (const Arrangement* each : of("setting")) {
      stage_.surroundings.push_back({each->kind, each->name, filled("%", each->parts)});
      manage("<unittest.mock>.patch(%, %)", {text(each->name), each->parts[0]});
    }
    replies(of("reply", "failure"));
    stage_.function = speller_.local_name("arranged");
    consume(use);
    return std::move(stage_);
  }

 private:
  // See Arrangement::pattern.
  std::string filled(std::string_view pattern, const std::vector<Value>& parts = {}) {
    std::string out;
    auto next = parts.begin();
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      if (pattern[at] == '%' && next != parts.end()) {
        out += source_of({.value = *next++});
      } else if (const std::size_t end = pattern[at] == '<' ? pattern.find('>', at) : 0; end > at) {
        const Node module = speller_.module_name(std::string(pattern.substr(at + 1, end - at - 1)));
        stage_.imports.insert(module.import);
        out += module.text;
        at = std::min(end, pattern.size());
      } else {
        out += pattern[at];
      }
    }
    return out;
  }

  void add(const Arrangement& one) {
    stage_.surroundings.push_back({one.kind, one.name, data_of(one.parts[0])});
  }
  void manage(const std::string& pattern, const std::vector<Value>& parts = {}) {
    stage_.managers.push_back(filled(pattern, parts));
  }
  void prepare(const std::string& pattern, const std::vector<Value>& parts = {}) {
    stage_.preparations.push_back(filled(pattern, parts));
  }
  void define(const std::string& pattern, const std::vector<Value>& parts = {}) {
    stage_.definitions.push_back(filled(pattern, parts));
  }

  void variables(const Group& group) {
    if (group.empty()) return;
    Value set = Value::dict();
    for (const Arrangement* each : group) {
      add(*each);
      if (each->parts[0].is(Kind::kNone)) {
        prepare("<os>.environ.pop(%, None)", {text(each->name)});
      } else {
        set.table().set(text(each->name), each->parts[0]);
      }
    }
    manage(truth(set) ? "<unittest.mock>.patch.dict(<os>.environ, %)"
                      : "<unittest.mock>.patch.dict(<os>.environ)",
           {set});
  }

  void files(const Group& group) {
    const auto is_at_home = [](const Arrangement* each) { return each->name.starts_with(kHome); };
    const std::string home = speller_.local_name("home");
    if (!std::ranges::all_of(group, is_at_home)) {
      const std::string folder = speller_.local_name("folder");
      const std::string undo = speller_.local_name("undo");
      manage("<tempfile>.TemporaryDirectory() as " + folder);
      manage("<contextlib>.ExitStack() as " + undo);
      prepare(undo + ".callback(<os>.chdir, <os>.getcwd())");
      prepare("<os>.chdir(" + folder + ")");
    }
    if (std::ranges::any_of(group, is_at_home)) {
      manage("<tempfile>.TemporaryDirectory() as " + home);
      manage("<unittest.mock>.patch.dict(<os>.environ, HOME=" + home + ")");
    }
    for (const Arrangement* each : group) {
      add(*each);
      const std::string name = each->name.substr(is_at_home(each) ? kHome.size() : 0);
      const std::string path = "<pathlib>.Path(" + (is_at_home(each) ? home + ", %)" : "%)");
      if (each->kind == "folder" && !name.empty() && name != ".") {
        prepare(path + ".mkdir()", {text(name)});
      } else if (each->parts[0].is(Kind::kStr)) {
        prepare(path + ".write_text(%, 'utf-8')", {text(name), each->parts[0]});
      }
    }
  }

  // Each one's pattern says what its name stands for: "time", "date" or "datetime".
  void moment(const Group& group) {
    if (group.empty()) return;
    const Value& seconds = group.front()->parts[0];
    stage_.surroundings.push_back({"moment", "", data_of(seconds)});
    std::map<std::string, std::string> classes;
    for (const Arrangement* each : group) {
      if (each->pattern == "time") {
        manage("<unittest.mock>.patch(%, return_value=%)",
               {text(each->name), Value::real(seconds.as_double())});
        continue;
      }
      std::string& frozen = classes[each->pattern];
      if (frozen.empty()) frozen = freeze(each->pattern, seconds);
      manage("<unittest.mock>.patch(%, " + frozen + ")", {text(each->name)});
    }
  }

  // Defines a subclass whose clock stands still, and that takes the real one's instances for its
  // own.
  std::string freeze(const std::string& type, const Value& seconds) {
    namespace chrono = std::chrono;
    const chrono::sys_seconds moment{chrono::seconds(seconds.as_int().small().value_or(0))};
    const chrono::sys_days midnight = chrono::floor<chrono::days>(moment);
    const chrono::year_month_day day(midnight);
    const chrono::hh_mm_ss clock(moment - midnight);
    const std::vector<Value> fields{seconds,
                                    Value::integer(static_cast<int>(day.year())),
                                    Value::integer(static_cast<unsigned>(day.month())),
                                    Value::integer(static_cast<unsigned>(day.day())),
                                    Value::integer(clock.hours().count()),
                                    Value::integer(clock.minutes().count()),
                                    Value::integer(clock.seconds().count())};
    const std::string meta = speller_.local_name("Frozen");
    if (stage_.definitions.empty()) {
      define("class " + meta + "(type):");
      define("    def __instancecheck__(cls, value): return isinstance(value, cls.__base__)");
      define("");
    }
    std::string name = speller_.local_name(type == "date" ? "Today" : "Now");
    define("class " + name + "(<datetime>." + type + ", metaclass=" + meta + "):");
    if (type == "date") {
      define("    today = classmethod(lambda cls: cls(%, %, %))",
             {fields.begin() + 1, fields.end()});
    } else {
      define("    @classmethod");
      define("    def now(cls, tz=None):");
      define("        return cls.fromtimestamp(%, tz) if tz else cls(%, %, %, %, %, %)", fields);
      define("    today = utcnow = now");
    }
    define("");
    define(name + ".__name__ = %", {text(type)});
    return name;
  }

  // Those of one name answer its calls in turn, and the last one all further calls.
  void replies(Group group) {
    while (!group.empty()) {
      const std::string name = group.front()->name;
      Group own;
      std::ranges::copy_if(group, std::back_inserter(own),
                           [&](const Arrangement* each) { return each->name == name; });
      std::erase_if(group, [&](const Arrangement* each) { return each->name == name; });
      std::vector<std::string> texts;
      for (const Arrangement* each : own) texts.push_back(filled(each->pattern, each->parts));
      // A stream can be read only once.
      while (texts.size() > 1 && texts.back() == texts[texts.size() - 2] &&
             own[texts.size() - 1]->pattern.find("<io>") == std::string::npos) {
        texts.pop_back();
      }
      for (std::size_t i = 0; i < texts.size(); ++i) {
        stage_.surroundings.push_back({own[i]->kind, name, texts[i]});
      }
      std::string patch = filled("<unittest.mock>.patch(%, ", {text(name)});
      if (texts.size() == 1) {
        patch += own.front()->kind == "reply" ? "return_value=" : "side_effect=";
        patch += texts.front() + ")";
      } else {
        patch += filled("side_effect=<itertools>.chain([");
        patch += joined(std::span(texts).first(texts.size() - 1));
        patch += filled("], <itertools>.repeat(") + texts.back() + ")))";
      }
      stage_.managers.push_back(std::move(patch));
    }
  }

  // A lazy result must do its work while the surroundings last.
  void consume(Run::Use use) {
    if (use == Run::Use::kAwaited) {
      stage_.around_call = {filled("<asyncio>.run("), ")"};
    } else if (use == Run::Use::kIterated) {
      stage_.around_call = {filled("[*<itertools>.islice("),
                            ", " + std::to_string(kConsumedItems) + ")]"};
    } else if (use == Run::Use::kEntered) {
      stage_.around_call = {"", "(lambda: None)()"};
    }
  }

  Speller& speller_;
  Stage stage_;
};

}  // namespace

Stage stage_for(const Case& test, const Run& run, Speller& speller) {
  Group needed;
  for (const Arrangement& each : run.arranged) {
    if (!is_left_alone(test, each.key)) needed.push_back(&each);
  }
  return needed.empty() ? Stage() : Stager(speller).stage(needed, run.use);
}

}  // namespace branchseed::solver
