#pragma once

namespace undula::cli {

/// From now on the first SIGINT or SIGTERM only sets interrupted(). Another, more than a second
/// later, ends the program at once.
void catch_interrupts();

bool interrupted();

}  // namespace undula::cli
