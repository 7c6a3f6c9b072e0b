// The table of primitives that each file of the library contributes.
#pragma once

#include <span>
#include <vector>

#include "evaluator/library/library.h"

namespace branchseed::library {

using Primitives = std::span<const Primitive>;

Primitives binary_text_primitives();
Primitives brace_format_primitives();
Primitives codec_primitives();
Primitives comparison_primitives();
Primitives format_primitives();
Primitives iteration_primitives();
Primitives json_primitives();
Primitives math_primitives();
Primitives number_primitives();
Primitives operator_primitives();
Primitives packing_primitives();
Primitives path_primitives();
Primitives regex_primitives();
Primitives sequence_primitives();
Primitives stream_primitives();
Primitives subscript_primitives();
Primitives table_primitives();
Primitives text_character_primitives();
Primitives text_module_primitives();
Primitives text_search_primitives();
Primitives unicode_data_primitives();

// Every primitive that find() knows, in no particular order.
std::vector<const Primitive*> all_primitives();

}  // namespace branchseed::library
