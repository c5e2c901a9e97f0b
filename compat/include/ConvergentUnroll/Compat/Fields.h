//===- Fields.h - Structured bindings with 0.1's fields ---------*- C++ -*-===//
//
// `auto [What, Count] = Request;` must name every field, so it would stop
// compiling when a structure gains one. The tuple protocol takes precedence
// over the fields, and keeps the number that 0.1 had.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_COMPAT_FIELDS_H
#define CONVERGENTUNROLL_COMPAT_FIELDS_H

#include <tuple>
#include <type_traits>
#include <utility>

namespace convergent_unroll {

/// A base for the std::tuple_size of a structure that had these \p Members.
template <auto... Members>
struct ReleasedFields
    : std::integral_constant<std::size_t, sizeof...(Members)> {
  static constexpr std::tuple Pointers{Members...};
};

template <std::size_t Index, class Struct,
          auto Member =
              std::get<Index>(std::tuple_size<std::decay_t<Struct>>::Pointers)>
constexpr decltype(auto) get(Struct &&Whole) {
  return std::forward<Struct>(Whole).*Member;
}

/// A base for its std::tuple_element.
template <std::size_t Index, class Struct>
using ReleasedField =
    std::remove_reference<decltype(get<Index>(std::declval<Struct &>()))>;

} // namespace convergent_unroll

#endif
