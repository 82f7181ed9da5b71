#include "base/natural_order.h"

#include <algorithm>

namespace motifind {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

int rank(char c) { return c == '/' ? -1 : static_cast<unsigned char>(c); }

/// Removes the leading run of digits from `text`, and returns it without its leading zeros.
std::string_view take_number(std::string_view& text) {
  const std::size_t length = std::find_if_not(text.begin(), text.end(), is_digit) - text.begin();
  std::string_view digits = text.substr(0, length);
  text.remove_prefix(length);
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), length));
  return digits;
}

}  // namespace

bool natural_less(std::string_view a, std::string_view b) {
  // Paths mostly start alike. A number in which they part is compared whole.
  std::size_t alike = std::ranges::mismatch(a, b).in1 - a.begin();
  while (alike != 0 && is_digit(a[alike - 1])) --alike;
  std::string_view rest_a = a.substr(alike);
  std::string_view rest_b = b.substr(alike);
  while (!rest_a.empty() && !rest_b.empty()) {
    if (is_digit(rest_a[0]) && is_digit(rest_b[0])) {
      const std::string_view x = take_number(rest_a);
      const std::string_view y = take_number(rest_b);
      if (x != y) return x.size() != y.size() ? x.size() < y.size() : x < y;
    } else {
      if (rest_a[0] != rest_b[0]) return rank(rest_a[0]) < rank(rest_b[0]);
      rest_a.remove_prefix(1);
      rest_b.remove_prefix(1);
    }
  }
  return rest_a.size() != rest_b.size() ? rest_a.empty() : a < b;
}

}  // namespace motifind
