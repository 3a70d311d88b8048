#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace source {
long long line = 1;

void start(int, char*[]) {}

[[noreturn]] void reject(const std::string& cause) {
    std::fprintf(stderr, "line %lld: %s\n", line, cause.c_str());
    std::exit(43);
}

int peek() { return std::ungetc(std::getchar(), stdin); }

bool is_at_end() { return peek() == EOF; }

void space() {
    if (std::getchar() != ' ') reject("expected one space");
}

void end_line() {
    if (std::getchar() != '\n') reject("expected the end of the line");
    line++;
}

std::string token(const std::string& name) {
    std::string text;
    while (peek() > ' ') text += char(std::getchar());
    if (text.empty()) reject("expected " + name);
    return text;
}

long long integer(long long least, long long most, const std::string& name) {
    std::string text = token(name);
    errno = 0;
    long long number = std::strtoll(text.c_str(), nullptr, 10);
    if (errno != 0 || std::to_string(number) != text) reject(name + " is not a number in its plain form");
    if (number < least || number > most) reject(name + " is outside its limits");
    return number;
}

int finish() {
    if (!is_at_end()) reject("expected the end of the input");
    return 42;
}
}  // namespace source
