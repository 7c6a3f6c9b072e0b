// A web application's source: its operations, and the requests that take their branches.
//
// Requests, schemas and responses are JSON objects by part: "path", "query", "header" (with
// lower-case names), "cookie", "form" and "body". See docs/schemathesis.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.h"

namespace branchseed::web {

struct Operation {
  std::string method;
  std::string path;  // With `{name}` for each parameter.
  std::string file;
  std::string function;
  std::uint32_t line = 0;
};

// A goal, and the fields that its condition reads, such as "body.items[0].sku".
struct Tie {
  std::string branch;
  bool outcome = true;
  std::string file;
  std::uint32_t line = 0;
  std::string text;
  std::vector<std::string> fields;
};

struct Request {
  std::string parts;
  std::vector<Tie> goals;
  std::vector<std::string> references;  // Fields that name something on the server.
  std::vector<std::pair<std::size_t, std::string>> after;  // Operations, each with its request.
  int status = 0;                                          // 0 if the evaluator cannot tell.
  bool checked = false;
  bool is_dynamic = false;  // It may hold a recorded value.
};

// A request to send now, with what the server has returned in its references.
struct Draw {
  std::size_t number = 0;
  std::string parts;
  std::string essential;  // A list of the fields that matter, each a list of keys and indices.
  bool is_new = false;    // Else it has been drawn before, and the other fields are best varied.
};

// Values that a field's conditions name.
struct Vocabulary {
  std::string field;  // With `[*]` for any item. A header is listed under each of its spellings.
  std::vector<std::string> values;  // JSON strings and numbers.
  std::vector<Tie> goals;
};

// It reads the source once. The engine must outlive it, and calls from several threads take turns.
// An operation is an index into operations().
class Application {
 public:
  explicit Application(Engine& engine);
  ~Application();

  const std::vector<Operation>& operations() const;
  // Keeps the operation's requests within the schemas, and puts what is given into each.
  void describe(std::size_t operation, std::string_view schemas, std::string_view given);

  // `alone` saves work: it keeps to those for the operation's own branches.
  std::vector<Request> requests(std::size_t operation, bool alone = false);
  std::vector<Vocabulary> vocabularies(std::size_t operation);

  // The request that is most due. Nothing if all have been drawn, unless `again`.
  std::optional<Draw> draw(std::size_t operation, bool again);
  // Reports a response, to a draw or to any other request. If it lacked what earlier requests
  // create, the result is their tickets. Redeem and answer each in turn, and the next draw tries
  // again.
  std::vector<std::size_t> answered(std::size_t operation, std::optional<std::size_t> draw,
                                    int status, std::string_view sent, std::string_view returned);
  std::pair<std::size_t, Draw> redeem(std::size_t operation,
                                      std::size_t ticket);  // And its operation.

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace branchseed::web
