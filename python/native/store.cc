// What writes to the disk: the store's upkeep, dump and code cache, and the test files of commands.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>
#include <xxhash.h>

#include <system_error>

#include "engine/index/sealed.h"
#include "engine/output/destination.h"
#include "engine/store/upkeep.h"
#include "features/dump/dump.h"
#include "python/native/bindings.h"

namespace branchseed::python {
namespace {

using Name = const std::string&;
using Names = const std::vector<std::string>&;

template <class Work>
auto on_disk(const Work& work) {
  try {
    const nb::gil_scoped_release release;
    return work();
  } catch (const std::system_error& error) {
    const nb::tuple arguments = nb::make_tuple(error.code().value(), std::string(error.what()));
    PyErr_SetObject(PyExc_OSError, arguments.ptr());
    throw nb::python_error();
  }
}

template <class Work>
nb::tuple upkeep(const Work& work) {
  const StoreReport r = on_disk(work);
  return nb::make_tuple(nb::make_tuple(r.logs_read, r.records_read, r.bytes_read, r.records_kept,
                                       r.bytes_kept, r.records_forgotten),
                        r.warnings);
}

std::string dump_pools(Engine& engine, Name file, const std::optional<std::string>& context,
                       bool csv) {
  const dump::Dump found = dump::collect(engine, file, context);
  return csv ? dump::as_csv(found) : dump::as_json(found);
}

std::string_view view(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

void bind_sealed_cache(nb::module_& module) {
  using Bytes = const nb::bytes&;
  module.def("digest", [](Bytes bytes) { return XXH3_64bits(bytes.data(), bytes.size()); });
  nb::class_<Store>(module, "SealedCache")
      .def(nb::init<Name>())
      .def("read",
           [](const Store& store, Name subject, Bytes key) {
             const std::optional<std::string> kept = read_sealed(store, subject, view(key));
             return kept ? std::optional(nb::bytes(kept->data(), kept->size())) : std::nullopt;
           })
      .def("write", [](const Store& store, Name subject, Bytes key, Bytes bytes) {
        write_sealed(store, subject, view(key), view(bytes));
      });
}

void bind_destination(nb::module_& module) {
  using output::Destination;
  nb::enum_<output::Kind>(module, "OutputKind")
      .value("EXPLORE", output::Kind::kExplore)
      .value("EXTEND", output::Kind::kExtend)
      .value("PYNGUIN", output::Kind::kPynguin);
  nb::class_<Destination>(module, "Destination")
      .def("__init__", [](Destination* self, Name path, output::Kind kind, bool force,
                          Names modules) { new (self) Destination(path, kind, {force, modules}); })
      .def("write", [](const Destination& self, Name text) { on_disk([&] { self.write(text); }); });
}

}  // namespace

void bind_store(nb::module_& module) {
  using Unlocked = nb::call_guard<nb::gil_scoped_release>;
  module.def("compact_store",
             [](Name store) { return upkeep([&] { return compact_store(store); }); });
  module.def("merge_stores", [](Name store, Names others) {
    return upkeep([&] { return merge_stores(store, others); });
  });
  module.def("forget_contexts", [](Name store, Names contexts) {
    return upkeep([&] { return forget_contexts(store, contexts); });
  });
  module.def("refuse_newer_store", refuse_newer_store, Unlocked());
  module.def("dump_pools", dump_pools, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
             Unlocked());
  module.def("write_private",
             [](Name path, Name text) { on_disk([&] { output::write_private(path, text); }); });
  bind_destination(module);
  bind_sealed_cache(module);
}

}  // namespace branchseed::python
