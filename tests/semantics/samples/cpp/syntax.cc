struct Cell { enum : unsigned { wide = 1 }; int span; };
template <class... Visitors> struct Overloaded : Visitors... { using Visitors::operator()...; };
template <class T, std::enable_if_t<sizeof(T) == 1> * = nullptr> void onlyBytes(T value);

template <class Row> int recent(Cell cell, int count) {
    const char **names = new const char *[count];
    delete[] (names + 0);
    auto first = typename Row::value_type{};
    count = (unsigned(cell.span) << 1);
//                         ^^^^ binds: Cell.span
    if !consteval { count += typeid(int).hash_code(); }
    paint<<<count, 2>>>(cell);
    return cell.span;
//              ^^^^ type: int
}

template <class T, class Pointer = const T *> struct Holds;
template <class T> struct Holds<T, flag<std::is_arithmetic<result<T>>::value>> : std::true_type {};
void index(std::map<int, std::vector<std::pair<int, std::shared_ptr<Cell>>>> rows, Cell cell) {
    auto last = rows[0].back().second;
//       ^^^^ type: shared_ptr<Cell>
    EXPECT_FAILURE(if (cell.span) { last.reset(); }, "empty");
}
struct Sheet { Sheet &operator=(Sheet &&other) NO_THROW; };

int halved(int count) {
    switch (0) case 0: default: if (::Cell *cell = nullptr) return cell->span;
    return count < 9 ? count >> 1 : count >> 2;
}

SHOP_NAMESPACE_END
SHOP_NAMESPACE_BEGIN
namespace tables {
extern SHOP_EXPORT void (*onFailure)();
constexpr int widest = []() consteval { return 4; }();
template <class... Rows> int sum(const Rows *const... rows) { return sizeof(typename Holds<int>::type); }
bool probe(Cell cell, int at) {
    if ((at = halved(1), at == cell.span) || (at = halved(2), at == 0)) return true;
//                                  ^^^^ binds: Cell.span
    return false;
}
}

namespace offered {
export {
inline constexpr int edition{2};
}
export using std::size_t;
}
