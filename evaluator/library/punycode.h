// The "punycode" codec (RFC 3492), with the strict error handler.
#pragma once

#include "value/value.h"

namespace branchseed::library {

Text encode_punycode(TextView text);
Text decode_punycode(TextView bytes);

}  // namespace branchseed::library
