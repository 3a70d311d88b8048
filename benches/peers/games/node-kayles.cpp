// Node-Kayles with bit masks, a flood fill and a hash table. The arguments are the kind of graph and its size.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

template <class Mask> struct Solver {
    std::vector<Mask> closed;
    std::vector<Mask> keys = std::vector<Mask>(1 << 10);
    std::vector<uint8_t> values = std::vector<uint8_t>(1 << 10);
    size_t filled = 0;

    static int lowest(Mask mask) {
        if constexpr (sizeof(Mask) > 8) {
            if (!uint64_t(mask)) return 64 + __builtin_ctzll(uint64_t(mask >> 64));
        }
        return __builtin_ctzll(uint64_t(mask));
    }

    size_t slot(Mask key) const {
        uint64_t hash = uint64_t(key);
        if constexpr (sizeof(Mask) > 8) hash ^= uint64_t(key >> 64) * 0xc2b2ae3d27d4eb4f;
        size_t place = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15 >> (64 - __builtin_ctzll(keys.size()));
        while (keys[place] && keys[place] != key) place = (place + 1) & (keys.size() - 1);
        return place;
    }

    void keep(Mask key, int value) {
        if (2 * ++filled > keys.size()) {
            std::vector<Mask> old_keys(2 * keys.size());
            std::vector<uint8_t> old_values(2 * keys.size());
            keys.swap(old_keys);
            values.swap(old_values);
            for (size_t i = 0; i < old_keys.size(); i++) {
                if (!old_keys[i]) continue;
                size_t place = slot(old_keys[i]);
                keys[place] = old_keys[i];
                values[place] = old_values[i];
            }
        }
        size_t place = slot(key);
        keys[place] = key;
        values[place] = value;
    }

    int connected(Mask part) {
        size_t place = slot(part);
        if (keys[place]) return values[place];
        uint64_t seen = 0;
        for (Mask left = part; left; left &= left - 1) seen |= uint64_t(1) << value(part & ~closed[lowest(left)]);
        int mex = __builtin_ctzll(~seen);
        keep(part, mex);
        return mex;
    }

    int value(Mask alive) {
        int sum = 0;
        while (alive) {
            Mask part = alive & -alive;
            for (Mask frontier = part; frontier;) {
                Mask next = closed[lowest(frontier)] & alive & ~part;
                part |= next;
                frontier = (frontier & (frontier - 1)) | next;
            }
            sum ^= connected(part);
            alive ^= part;
        }
        return sum;
    }
};

template <class Mask> int solve(const std::string &kind, int n, int vertices) {
    Solver<Mask> solver;
    Mask all = 0;
    for (int v = 0; v < vertices; v++) {
        solver.closed.push_back(Mask(1) << v);
        all |= Mask(1) << v;
    }
    auto join = [&](int u, int v) {
        solver.closed[u] |= Mask(1) << v;
        solver.closed[v] |= Mask(1) << u;
    };
    for (int v = 0; v < vertices; v++) {
        if (kind == "petersen" && v < n) join(v, (v + 1) % n), join(v, n + v), join(n + v, n + (v + 2) % n);
        if (kind == "grid" && v + 3 < vertices) join(v, v + 3);
        if (kind == "grid" && v % 3 < 2) join(v, v + 1);
        for (int u = 0; kind == "queens" && u < v; u++) {
            int rows = abs(u / n - v / n), columns = abs(u % n - v % n);
            if (rows == 0 || columns == 0 || rows == columns) join(u, v);
        }
    }
    return solver.value(all);
}

int main(int, char **arguments) {
    std::string kind = arguments[1];
    int n = atoi(arguments[2]);
    int vertices = n * (kind == "petersen" ? 2 : kind == "grid" ? 3 : n);
    printf("%d\n", vertices <= 64 ? solve<uint64_t>(kind, n, vertices) : solve<unsigned __int128>(kind, n, vertices));
}
