// From the bytes of a file to UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace tilecensus::reading {

/// libmagic names the encoding, and iconv converts it. Throws InputError for binary data, or past a limit of
/// size.
std::string decoded(std::string_view bytes);

/// UTF-8 with "\n" line ends, and without other control characters than tabs. Throws InputError for binary
/// data.
std::string cleaned(std::string_view text);

}  // namespace tilecensus::reading
