#include "cli/rpc/protocol.h"

#include "value/printable.h"
#include "value/usage_error.h"
#include "value/value.h"

namespace branchseed::rpc {

Fault current_fault() {
  try {
    throw;
  } catch (const Fault& fault) {
    return fault;
  } catch (const UsageError& error) {
    return {kUsage, printable(error.what())};
  } catch (const std::bad_alloc&) {
    return {kFailed, "There is not enough memory for the request."};
  } catch (const std::exception& error) {
    return {kFailed, printable(error.what())};
  } catch (const Unsupported& unsupported) {
    return {kFailed, "The analysis failed at " + unsupported.what + "; please report this."};
  } catch (const Raised& raised) {
    return {kFailed, "The analysis failed with " + raised.type + "; please report this."};
  } catch (...) {
    return {kFailed, "The analysis failed; please report this."};
  }
}

std::string quote(std::string_view word) {
  constexpr std::size_t kShown = 60;
  return "'" + printable(word.substr(0, kShown)) + (word.size() > kShown ? "...'" : "'");
}

}  // namespace branchseed::rpc
