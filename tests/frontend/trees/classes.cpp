#include <memory>
#include <vector>

int set(int index, const void *value, int *status = nullptr);

template <class T> struct Holder {
    explicit Holder(T item) : item_(item) {}
    ~Holder() { set(count_, &item_); }
    T item_;
    int count_ = 1;
};

template <class... Arguments> void launch(const Arguments &...arguments)
{
    int index = 0;
    (set(index++, &arguments), ...);
}

struct Pair {
    int first, second = 5;
};

void run(std::vector<Pair> &pairs)
{
    auto held = std::make_shared<Holder<float>>(1.0f);
    launch(1, 2.0);
    auto each = [&, base = 3](auto value) { return set(base, &value); };
    for (auto &[first, second] : pairs)
        each(first);
    Pair fresh;
    if (int n = pairs.size(); n > 1)
        [&](int at) { pairs[at] = fresh; }(n);
    undeclared(held, new Pair{1, 2});
}
