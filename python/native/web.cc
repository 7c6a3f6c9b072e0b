// A web application, for branchseed/web.py. A result crosses as a tuple of its fields.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "features/web/application.h"
#include "python/native/fields.h"

namespace branchseed::python {
namespace {

using web::Application;

nb::list operations(const Application& application) {
  nb::list list;
  for (const web::Operation& o : application.operations()) {
    list.append(nb::make_tuple(o.method, o.path, o.file, o.function, o.line));
  }
  return list;
}

nb::list requests(Application& application, std::size_t operation) {
  nb::list list;
  for (const web::Request& r : unlocked([&] { return application.requests(operation); })) {
    nb::list goals;
    for (const web::Tie& t : r.goals) {
      goals.append(nb::make_tuple(t.branch, t.outcome, t.file, t.line, t.text, t.fields));
    }
    list.append(nb::make_tuple(r.parts, goals, r.references, r.after, r.status, r.checked));
  }
  return list;
}

nb::tuple fields_of(const web::Draw& d) {
  return nb::make_tuple(d.number, d.parts, d.essential, d.is_new);
}

nb::tuple redeem(Application& application, std::size_t operation, std::size_t ticket) {
  const auto [own, d] = unlocked([&] { return application.redeem(operation, ticket); });
  return nb::make_tuple(own, fields_of(d));
}

nb::object draw(Application& application, std::size_t operation, bool again) {
  const std::optional<web::Draw> d = unlocked([&] { return application.draw(operation, again); });
  if (!d) return nb::none();
  return fields_of(*d);
}

}  // namespace

void bind_web(nb::module_& module) {
  using Unlocked = nb::call_guard<nb::gil_scoped_release>;
  nb::class_<Application>(module, "Application")
      .def(nb::init<Engine&>(), nb::keep_alive<1, 2>())
      .def("operations", operations)
      .def("requests", requests)
      .def("draw", draw)
      .def("redeem", redeem)
      .def("describe", &Application::describe, Unlocked())
      .def("answered", &Application::answered, Unlocked());
}

}  // namespace branchseed::python
