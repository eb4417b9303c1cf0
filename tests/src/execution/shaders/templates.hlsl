template <typename T> T twice(T x) { return x + x; }
template <> bool twice<bool>(bool x) { return !x; }
template <int N> int scaled(int x) { return N * x; }
template <typename T, int N> T total(vector<T, N> v) {
    T sum = 0;
    for (int i = 0; i < N; i++) sum += v[i];
    return sum;
}
template <typename T> void exchange(inout T a, inout T b) { T held = a; a = b; b = held; }

template <uint N> struct Factorial { static const uint value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const uint value = 1; };

template <typename T> struct Components { static const int count = 1; };
template <typename T, int N> struct Components<vector<T, N> > { static const int count = N; };

template <typename T, int Capacity = 4>
struct Stack {
    T items[Capacity];
    int size;
    void push(T item) { items[size++] = item; }
    T pop() { return items[--size]; }
    template <typename To> To top() { return (To)items[size - 1]; }
};

struct Complex {
    float re, im;
    Complex operator+(Complex other) { Complex sum = { re + other.re, im + other.im }; return sum; }
    Complex operator*(Complex other) {
        Complex product = { re * other.re - im * other.im, re * other.im + im * other.re };
        return product;
    }
    Complex operator*(float factor) { Complex product = { re * factor, im * factor }; return product; }
    bool operator==(Complex other) { return re == other.re && im == other.im; }
    bool operator<(Complex other) { return re < other.re; }
    float operator[](int part) { return part ? im : re; }
    float operator()(float a, float b) { return a * re + b * im; }
};

[numthreads(1, 1, 1)]
void main() {
    put(twice(I(-4))); // = -8
    put(twice(F(0.25, 2))); // = 0.5 4
    put(twice(B(true))); // = 0
    put(twice<int>(F(2.75))); // = 4
    put(scaled<3>(scaled<-2>(I(5)))); // = -30
    put(total(F(1, 2, 3.5))); // = 6.5
    put(Factorial<5>::value + U(0)); // = 120
    put(int2(Components<float>::count, Components<int3>::count)); // = 1 3

    Stack<float2> stack;
    stack.size = I(0);
    stack.push(F(1.5, 2.5));
    stack.push(F(3.5, 4.5));
    put(stack.top<int2>()); // = 3 4
    stack.pop();
    put(stack.pop()); // = 1.5 2.5

    Complex a = { F(1), F(2) }, b = { F(3), F(-1) };
    put((float2)(a * b + a * 2.0f)); // = 7 9
    put((float2)twice(a)); // = 2 4
    put(bool3(a == a, a == b, a < b)); // = 1 0 1
    exchange(a, b);
    put(float3(a[I(1)], b[0], b(10, 100))); // = -1 1 210
}
