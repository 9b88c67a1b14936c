#include <sys/queue.h>
enum level : unsigned char { LOW, HIGH };
_Atomic(int) hits;
_Thread_local unsigned _BitInt(7) bits;
double _Complex root;
struct job { int cost; _Static_assert(1, "holds"); };
static TAILQ_HEAD(jobs, job) waiting;
void nothing(void) {};

int recent(int rows[static 3], struct job job) {
    auto cost = job.cost;
//                  ^^^^ binds: job.cost
    struct job *kept = &(static struct job){1};
    void *resume = &&again;
    int twice = ({ int once = cost; once + once; });
    asm volatile("" ::"r"(twice) : "memory");
    switch (cost) { case 1 ... 9: goto *resume; }
again:
    int last = kept->cost;
//                   ^^^^ type: int
done:
}

enum backend { PLAIN __attribute__((deprecated)) = 3, OTHER };

void retry(int left) {
    do
#if FAST
        left -= 2;
#else
        left -= 1;
#endif
    while (left);
}

typedef float complex phase;
typedef void (^cleanup)(void);
static pascal int on_event(int code);

static const int rates[][2] = {
#if FAST
    {8, 2}, {9, 3}
#else
    {4, 1}, {5, 2}
#endif
};

#define IS_BUSY (hits > 3)
#define flush_port(port) do { (void)(port); } while (0)

void drain(va_list rest) {
    if IS_BUSY { hits = 0; }
    if (flush_port(1) != 0) *va_arg(rest, int *) = 0;
}

extern int checksum(const char *bytes) shop_nothrow shop_attr_pure;
shop_attr_noreturn
shop_attribute((format(printf, 1, 2)))
extern void fail_with(const char *format, ...);

int resume(int step) {
    __asm mov ebx, ebx
    switch (step)
    while (1) {
    case 0:
        return checksum("");
    }
}

struct CartObject {
    PyObject_HEAD
    Money total;
};

static PyTypeObject cart_type = {
    PyVarObject_HEAD_INIT(NULL, 0)
    "shop.Cart",
};

void settle(const char *text, int count) {
    struct option options[] = { {1, 2}, HELP_OPTIONS {0, 0} };
    char *copy = unconst(char *)text;
    if unlikely(count > 2) { describe(&LAYOUT(.rows = 1, .columns = count)); }
    Py_BEGIN_ALLOW_THREADS
    count = checksum(copy);
    Py_END_ALLOW_THREADS
}
