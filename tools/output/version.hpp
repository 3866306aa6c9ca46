#pragma once

#include <string_view>

namespace tilecensus::tools {

/// "0.3.0".
extern const std::string_view release;
/// The commit that was built, with "-dirty" if files differed from it; "unknown" outside a git checkout.
extern const std::string_view commit;

}  // namespace tilecensus::tools
