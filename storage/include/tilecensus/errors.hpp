#pragma once

#include <stdexcept>

namespace tilecensus {

/// The base of every error that the library throws. what() is one line that names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The request is malformed, past a limit, or at odds with a work folder. Nothing was changed.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A file operation failed.
class StorageError : public Error {
 public:
  using Error::Error;
};

/// Stored data is corrupt, stale or missing.
class DamageError : public StorageError {
 public:
  using StorageError::StorageError;
};

/// A disk, a quota or the disk limit is full. The run resumes once there is space.
class OutOfSpaceError : public StorageError {
 public:
  using StorageError::StorageError;
};

/// The search outgrew its memory budget. A run in a work folder resumes with a larger one.
class OutOfMemoryError : public Error {
 public:
  using Error::Error;
};

/// A stop was requested, and the call has no partial answer to return. Work in a work folder is kept.
class StoppedError : public Error {
 public:
  using Error::Error;
};

/// Computed counts broke a law that they must obey: a fault in the program or the hardware.
class CheckError : public Error {
 public:
  using Error::Error;
};

}  // namespace tilecensus
