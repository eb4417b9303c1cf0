namespace shapes {
    static const int SIDES = 4;
    namespace detail { int doubled(int x) { return 2 * x; } }

    struct Shape {
        int id;
        int name() { return id; }
        void rename(int to) { id = to; }
        static int sides() { return SIDES; }
    };
    struct Box : Shape {
        float2 size;
        float area();
        int name() { return detail::doubled(Shape::name()); }
        void grow(float by = 1) { this.size += by; rename(id + 1); }
    };
    float Box::area() { return size.x * size.y; }
}
class Crate : shapes::Box { int weight; };
int id_of(shapes::Shape shape) { return shape.id; }

[numthreads(1, 1, 1)]
void main() {
    Crate crate;
    crate.id = I(3);
    crate.size = F(2, 4);
    crate.weight = 50;
    crate.grow();
    crate.grow(0.5);
    put(crate.area()); // = 19.25
    put(int4(crate.name(), id_of(crate), ((shapes::Shape)crate).name(), shapes::Shape::sides())); // = 10 5 5 4
    shapes::Box boxes[2] = { (shapes::Box)crate, (shapes::Box)0 };
    boxes[U(1)].grow(3);
    put(float2(boxes[0].area(), boxes[1].area())); // = 19.25 9
}
