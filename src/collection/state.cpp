#include "collection/state.h"

#include "collection/descriptors.h"

namespace motifind {

Descriptor Collection::State::descriptor_of(const Commit& commit) {
  if (!commit.descriptor) return Descriptor();
  const std::lock_guard lock(descriptor_mutex_);
  if (described_ != commit.descriptor) {
    descriptor_ = stored_descriptor(commit);
    described_ = commit.descriptor;
  }
  return *descriptor_;
}

WriteAccess::WriteAccess(Collection::State& state, Writer::IfAbsent if_absent, Damage damage)
    : state_(state) {
  const std::lock_guard lock(state.writer_mutex_);
  auto session = state.session_.lock();
  if (!session || session->failure) {
    session = std::make_shared<Collection::State::Session>();
    session->writer.emplace(state.folder, if_absent, damage);
    state.session_ = session;
  }
  session_ = std::move(session);
}

WriteAccess::~WriteAccess() {
  // The last share releases the index's lock, which must happen before a new writer asks for it.
  const std::lock_guard lock(state_.writer_mutex_);
  session_.reset();
}

}  // namespace motifind
