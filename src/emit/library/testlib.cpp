#include "testlib.h"

namespace source {
void start(int argc, char* argv[]) { registerValidation(argc, argv); }

void reject(const std::string& cause) { inf.quit(_fail, cause.c_str()); }

bool is_at_end() { return inf.eof(); }

void space() { inf.readSpace(); }

void end_line() { inf.readEoln(); }

std::string token(const std::string&) { return inf.readToken(); }

long long integer(long long least, long long most, const std::string& name) { return inf.readLong(least, most, name); }

int finish() {
    inf.readEof();
    return 0;
}
}  // namespace source
