#include <algorithm>
#include <climits>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace check {
using source::finish;
using source::is_at_end;

// A closing line, such as `0 0`, need not keep to the limits. So a breach counts only once no such line can hold it.
bool may_close = false;
std::string first_breach;
bool is_in_line = false;

void start(int argc, char* argv[], bool has_closing_line) {
    source::start(argc, argv);
    may_close = has_closing_line;
}

void breach(const std::string& cause) {
    if (!may_close) source::reject(cause);
    if (first_breach.empty()) first_breach = cause;
}

void accept() {
    if (!first_breach.empty()) source::reject(first_breach);
}

int stop() { return finish(); }

void separate() {
    if (is_in_line) source::space();
    is_in_line = true;
}

void end_line() {
    if (is_in_line) source::end_line();
    is_in_line = false;
}

long long any_integer(const std::string& name) {
    separate();
    return source::integer(-LLONG_MAX, LLONG_MAX, name);
}

long long integer(long long least, long long most, const std::string& name) {
    if (!may_close) {
        separate();
        return source::integer(least, most, name);
    }
    long long number = any_integer(name);
    if (number < least || number > most) breach(name + " is outside its limits");
    return number;
}

std::string digits(std::size_t most, const std::string& name) {
    separate();
    std::string text = source::token(name);
    std::size_t first = text[0] == '-';
    bool is_plain = text.size() > first && text.find_first_not_of("0123456789", first) == std::string::npos;
    if (!is_plain || (text[first] == '0' && text != "0")) source::reject(name + " is not a number in its plain form");
    if (text.size() - first > most) source::reject(name + " is outside its limits");
    return text;
}

bool starts_letter(char byte) { return (byte & 0xC0) != 0x80; }

long long letters(const std::string& text) { return std::count_if(text.begin(), text.end(), starts_letter); }

// A length of -1 allows any.
std::string word(long long length, const std::string& symbols, const std::string& name) {
    if (length == 0) return "";
    separate();
    std::string text = source::token(name);
    for (std::size_t first = 0, end = 1; first < text.size(); first = end++) {
        while (end < text.size() && !starts_letter(text[end])) end++;
        std::size_t place = symbols.find(text.substr(first, end - first));
        bool is_symbol = place != std::string::npos && starts_letter(symbols[place]) && starts_letter(symbols[place + end - first]);
        if (!is_symbol) breach(name + " has a symbol that is not allowed");
    }
    if (length >= 0 && letters(text) != length) breach(name + " has the wrong length");
    return text;
}

template <class Number>
bool has(const std::vector<Number>& allowed, const Number& number) {
    return std::find(allowed.begin(), allowed.end(), number) != allowed.end();
}

void add(int total, long long term, long long most, const std::string& cause) {
    static std::map<int, long long> sums;
    if (term > most - sums[total]) return breach(cause);
    sums[total] += term;
}

enum class Form { tree, parents, graph, digraph, dag };

std::vector<std::vector<long long>> graph(Form form, long long first, long long end, long long edges, const std::string& name) {
    accept();
    bool is_undirected = form == Form::tree || form == Form::graph;
    std::vector<std::vector<long long>> next(end);
    std::vector<long long> arriving(end);
    std::set<std::pair<long long, long long>> seen;
    for (long long edge = 0; edge < edges; edge++) {
        if (form != Form::parents) end_line();
        long long tail = integer(first, end - 1, name);
        long long head = form == Form::parents ? first + edge + 1 : integer(first, end - 1, name);
        accept();
        if (is_undirected && (tail == head || !seen.insert(std::minmax(tail, head)).second)) {
            source::reject(name + " has a loop or a repeated edge");
        }
        next[tail].push_back(head);
        arriving[head]++;
        if (is_undirected) {
            next[head].push_back(tail);
            arriving[tail]++;
        }
    }
    if (form != Form::parents) end_line();
    for (auto& heads : next) std::sort(heads.begin(), heads.end());
    if (form == Form::graph || form == Form::digraph) return next;

    // Taking away leaves, or vertices that no arc enters, leaves nothing unless there is a cycle.
    long long spare = is_undirected ? 1 : 0;
    std::vector<long long> gone;
    for (long long vertex = first; vertex < end; vertex++) {
        if (arriving[vertex] <= spare) gone.push_back(vertex);
    }
    for (std::size_t done = 0; done < gone.size(); done++) {
        for (long long head : next[gone[done]]) {
            if (--arriving[head] == spare) gone.push_back(head);
        }
    }
    if ((long long)gone.size() < end - first) source::reject(name + " has a cycle");
    return next;
}
}  // namespace check
