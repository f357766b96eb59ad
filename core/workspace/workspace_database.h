#pragma once

#include "core/workspace/database.h"

namespace histolens {

/// A connection to a workspace of today's version. Anything else is left as it is, and throws Error.
class WorkspaceDatabase : public Database {
public:
    explicit WorkspaceDatabase(const QString& path);
};

int schemaVersionOf(Database& database);
void createSchema(Database& database);

/// Work must not vanish unnoticed because another running copy removed its slide.
void requireSlide(Database& database, const QString& key);

} // namespace histolens
