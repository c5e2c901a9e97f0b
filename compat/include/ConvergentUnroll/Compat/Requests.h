//===- Requests.h - 0.1's names for deferred requests -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_COMPAT_REQUESTS_H
#define CONVERGENTUNROLL_COMPAT_REQUESTS_H

#include "ConvergentUnroll/Compat/Fields.h"
#include "ConvergentUnroll/Transforms/Plan/Settings.h"

namespace convergent_unroll {

void shield(llvm::Loop &L, UnrollRequest Request);
bool isShielded(const llvm::Loop &L);

} // namespace convergent_unroll

template <>
struct std::tuple_size<convergent_unroll::UnrollRequest>
    : convergent_unroll::ReleasedFields<
          &convergent_unroll::UnrollRequest::What,
          &convergent_unroll::UnrollRequest::Count> {};
template <std::size_t Index>
struct std::tuple_element<Index, convergent_unroll::UnrollRequest>
    : convergent_unroll::ReleasedField<Index,
                                       convergent_unroll::UnrollRequest> {};

template <>
struct std::tuple_size<convergent_unroll::Override>
    : convergent_unroll::ReleasedFields<&convergent_unroll::Override::Text,
                                        &convergent_unroll::Override::Name,
                                        &convergent_unroll::Override::Line,
                                        &convergent_unroll::Override::Ordinal,
                                        &convergent_unroll::Override::Count,
                                        &convergent_unroll::Override::Matched> {
};
template <std::size_t Index>
struct std::tuple_element<Index, convergent_unroll::Override>
    : convergent_unroll::ReleasedField<Index, convergent_unroll::Override> {};

template <>
struct std::tuple_size<convergent_unroll::Settings>
    : convergent_unroll::ReleasedFields<
          &convergent_unroll::Settings::MaxSize,
          &convergent_unroll::Settings::BatchLoads,
          &convergent_unroll::Settings::Overrides,
          &convergent_unroll::Settings::OptLevel> {};
template <std::size_t Index>
struct std::tuple_element<Index, convergent_unroll::Settings>
    : convergent_unroll::ReleasedField<Index, convergent_unroll::Settings> {};

#endif
