// An inspection as one HTML file: the page of page/, with its data as JSON inside.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "features/inspection/inspection.h"

namespace branchseed::report {

struct Heading {
  std::string title;
  std::vector<std::string> options;  // For the commands that the page suggests.
  bool has_values = true;
};

std::string as_html(const inspection::Inspection& inspection, const Heading& heading);

// The files of page/, joined by cmake/ReportPage.cmake.
std::string_view page_text();

}  // namespace branchseed::report
