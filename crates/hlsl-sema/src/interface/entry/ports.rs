//! Decides what each parameter of an entry point is to its stage.

use super::apply::Source;
use super::point::Point;
use super::{Builder, EntryFunction, Port, PortKind, Primitive, SignatureKind, Topology};
use crate::Stage;
use crate::hir::{Function, FunctionId, Modifiers, Parameter};
use crate::interface::Packing;
use crate::types::{Object, Scalar, StreamTopology, Type, TypeId};

const PRIMITIVES: [(Modifiers, &str, Primitive, u32); 5] = [
    (Modifiers::POINT, "point", Primitive::Point, 1),
    (Modifiers::LINE, "line", Primitive::Line, 2),
    (Modifiers::TRIANGLE, "triangle", Primitive::Triangle, 3),
    (Modifiers::LINEADJ, "lineadj", Primitive::LineAdjacent, 4),
    (Modifiers::TRIANGLEADJ, "triangleadj", Primitive::TriangleAdjacent, 6),
];
const MESH_PARAMETERS: [(Modifiers, &str, PortKind); 4] = [
    (Modifiers::VERTICES, "out vertices", PortKind::MeshVertices),
    (Modifiers::PRIMITIVES, "out primitives", PortKind::MeshPrimitives),
    (Modifiers::INDICES, "out indices", PortKind::MeshIndices),
    (Modifiers::PAYLOAD, "in payload", PortKind::MeshPayload),
];
const MAX_CONTROL_POINTS: u32 = 32;
const MAX_MESH_OUTPUTS: u32 = 256;
const MAX_MESH_PAYLOAD: u32 = 16384;

/// A port, before its semantics are applied.
struct Role {
    kind: PortKind,
    ty: TypeId,
    input: Option<Point>,
    output: Option<Point>,
}

impl Role {
    fn new(kind: PortKind, ty: TypeId) -> Self {
        Self { kind, ty, input: None, output: None }
    }

    fn at(self, point: Point) -> Self {
        if point.is_output() {
            Self { output: Some(point), ..self }
        } else {
            Self { input: Some(point), ..self }
        }
    }
}

impl Builder<'_> {
    pub(super) fn connect(&mut self, id: FunctionId) -> EntryFunction {
        let points = match self.stage {
            Stage::Vertex => (Point::VertexIn, Some(Point::VertexOut)),
            Stage::Hull => (Point::HullIn, Some(Point::HullOut)),
            Stage::Domain => (Point::DomainIn, Some(Point::DomainOut)),
            Stage::Geometry => (Point::GeometryIn, None),
            Stage::Pixel => (Point::PixelIn, Some(Point::PixelOut)),
            Stage::Mesh => (Point::MeshIn, None),
            Stage::Amplification => (Point::AmplificationIn, None),
            _ => (Point::ComputeIn, None),
        };
        let function = self.connect_function(id, points);
        if self.stage == Stage::Geometry && self.attributes.stream_mask == 0 && !self.has_errors() {
            self.error(self.function.span, "a geometry shader needs an inout stream parameter");
        }
        function
    }

    pub(super) fn connect_patch_constant(&mut self, id: FunctionId) -> EntryFunction {
        self.connect_function(id, (Point::PatchConstantIn, Some(Point::PatchConstantOut)))
    }

    /// `points` are where plain parameters and the result stand.
    fn connect_function(
        &mut self,
        id: FunctionId,
        points: (Point, Option<Point>),
    ) -> EntryFunction {
        let function = &self.resources.program.functions[id];
        let first_intrinsic = self.signatures[SignatureKind::Intrinsic as usize].len();
        let mut result = Role::new(PortKind::Value, function.result);
        if function.result != TypeId::VOID {
            result.output = points.1;
            if points.1.is_none() {
                self.error(
                    function.span,
                    format!("return type for '{}' shaders must be void", self.stage),
                );
            }
        }
        let (annotations, modifiers) = (&function.annotations, function.modifiers);
        let source =
            Source { parameter: None, name: "return", span: function.span, annotations, modifiers };
        let result = self.port(result, &source, false);

        let roles = if self.stage.is_ray_tracing() {
            self.ray_roles(function)
        } else {
            self.roles(function, points)
        };
        let ports = (0..).zip(&function.parameters).zip(roles).map(|((index, parameter), role)| {
            let &Parameter { name, span, modifiers, ref annotations, .. } = parameter;
            let source = Source {
                parameter: Some(index),
                name: name.as_str(),
                span,
                annotations,
                modifiers,
            };
            let shares_patch = points.0 == Point::PatchConstantIn && role.kind != PortKind::Value;
            self.port(role, &source, shares_patch)
        });
        let parameters = ports.collect();
        self.check_overlap(SignatureKind::Intrinsic, first_intrinsic);
        EntryFunction { function: id, parameters, result }
    }

    /// A patch constant function's patches have no elements of their own: it shares the hull shader's.
    fn port(&mut self, role: Role, source: &Source, shares_patch: bool) -> Port {
        let Role { kind, ty, input, output } = role;
        let stream = if let PortKind::Stream(stream) = kind { stream } else { 0 };
        let outputs = output.map_or(Vec::new(), |point| self.apply(source, ty, point, stream));
        let inputs = match input {
            Some(point) if shares_patch => self.apply_shared(source, ty, point),
            Some(point) => self.apply(source, ty, point, 0),
            None => Vec::new(),
        };
        Port { kind, ty, inputs, outputs }
    }

    fn roles(&mut self, function: &Function, points: (Point, Option<Point>)) -> Vec<Role> {
        let mut roles: Vec<Role> = Vec::with_capacity(function.parameters.len());
        for parameter in &function.parameters {
            let role = self.role(parameter, points, &roles).unwrap_or_else(|message| {
                self.error(parameter.span, message);
                Role::new(PortKind::Value, parameter.ty)
            });
            roles.push(role);
        }
        roles
    }

    fn role(
        &mut self,
        parameter: &Parameter,
        points: (Point, Option<Point>),
        earlier: &[Role],
    ) -> Result<Role, String> {
        let &Parameter { ty, modifiers, .. } = parameter;
        let is_first = |kind| earlier.iter().all(|role| role.kind != kind);
        match self.resources.program.types[ty] {
            Type::Object(Object::InputPatch(..)) if !is_first(PortKind::InputVertices) => {
                return Err("may only have one InputPatch parameter".into());
            }
            Type::Object(Object::OutputPatch(..)) if !is_first(PortKind::OutputPatch) => {
                return Err("may only have one OutputPatch parameter".into());
            }
            Type::Object(Object::InputPatch(..) | Object::OutputPatch(..))
                if modifiers.contains(Modifiers::OUT) =>
            {
                return Err("a patch cannot be an out or inout parameter".into());
            }
            Type::Object(Object::InputPatch(vertex, count)) => {
                return self.input_patch(vertex, count, points.0);
            }
            Type::Object(Object::OutputPatch(vertex, count)) => {
                return self.output_patch(vertex, count, points.0);
            }
            Type::Object(Object::Stream(topology, vertex)) => {
                return self.stream(modifiers, topology, vertex);
            }
            _ => {}
        }
        if let Some(&(_, name, kind)) = MESH_PARAMETERS.iter().find(|it| modifiers.contains(it.0)) {
            return match (self.stage, is_first(kind)) {
                (Stage::Mesh, true) => self.mesh_role(parameter, name, kind),
                (Stage::Mesh, false) => Err(format!("multiple {name} parameters not allowed")),
                _ => Err(format!("only a mesh shader can have an '{name}' parameter")),
            };
        }
        if let Some(&(_, name, primitive, count)) =
            PRIMITIVES.iter().find(|it| modifiers.contains(it.0))
        {
            return self.input_primitive(ty, name, primitive, count);
        }
        let input = modifiers.contains(Modifiers::IN).then_some(points.0);
        match (modifiers.contains(Modifiers::OUT), points.1) {
            (true, None) => {
                Err(format!("a {} shader cannot have a plain out or inout parameter", self.stage))
            }
            (true, Some(Point::PatchConstantOut)) if input.is_some() => {
                Err("a patch constant function cannot have an inout parameter".into())
            }
            (writes, output) => Ok(Role {
                input,
                output: output.filter(|_| writes),
                ..Role::new(PortKind::Value, ty)
            }),
        }
    }

    fn input_patch(&mut self, vertex: TypeId, count: u32, place: Point) -> Result<Role, String> {
        let role = Role::new(PortKind::InputVertices, vertex);
        let expected = self.attributes.input_control_points;
        let point = match place {
            Point::PatchConstantIn if count == expected => return Ok(role.at(Point::HullPatchIn)),
            Point::PatchConstantIn => return Err(patch_mismatch("input", expected, count)),
            Point::HullIn => Point::HullPatchIn,
            Point::GeometryIn => {
                self.attributes.input_primitive = Some(Primitive::Patch);
                Point::GeometryVertexIn
            }
            _ => {
                return Err(
                    "only hull and geometry shaders can have an InputPatch parameter".into()
                );
            }
        };
        self.attributes.input_control_points = control_points(count)?;
        Ok(role.at(point))
    }

    fn output_patch(&mut self, vertex: TypeId, count: u32, place: Point) -> Result<Role, String> {
        let role = Role::new(PortKind::OutputPatch, vertex);
        let expected = self.attributes.output_control_points;
        match place {
            Point::PatchConstantIn if count == expected => Ok(Role { input: Some(Point::HullOut), ..role }),
            Point::PatchConstantIn => Err(patch_mismatch("output", expected, count)),
            Point::DomainIn => {
                self.attributes.input_control_points = control_points(count)?;
                Ok(role.at(Point::DomainPatchIn))
            }
            _ => Err("only domain shaders and patch constant functions can have an OutputPatch parameter".into()),
        }
    }

    fn input_primitive(
        &mut self,
        ty: TypeId,
        name: &str,
        primitive: Primitive,
        count: u32,
    ) -> Result<Role, String> {
        if self.stage != Stage::Geometry {
            return Err(format!("only a geometry shader can have a '{name}' parameter"));
        }
        if *self.attributes.input_primitive.get_or_insert(primitive) != primitive {
            return Err(
                "input parameter conflicts with geometry specifier of previous input parameters"
                    .into(),
            );
        }
        match self.resources.program.types[ty] {
            Type::Array(vertex, length) if length == Some(count) => {
                Ok(Role::new(PortKind::InputVertices, vertex).at(Point::GeometryVertexIn))
            }
            Type::Array(_, Some(_)) => Err(format!("array dimension for {name} must be {count}")),
            _ => Err("input types for geometry shader must be constant size arrays".into()),
        }
    }

    fn stream(
        &mut self,
        modifiers: Modifiers,
        topology: StreamTopology,
        vertex: TypeId,
    ) -> Result<Role, String> {
        let topology = match topology {
            StreamTopology::Point => Topology::Point,
            StreamTopology::Line => Topology::Line,
            StreamTopology::Triangle => Topology::Triangle,
        };
        let stream = self.attributes.stream_mask.count_ones() as u8;
        let first = *self.attributes.topology.get_or_insert(topology);
        let complaint = match stream {
            _ if self.stage != Stage::Geometry => {
                "only a geometry shader can have a stream parameter"
            }
            _ if !modifiers.contains(Modifiers::INOUT) => {
                "stream-output object must be an inout parameter"
            }
            4.. => "a geometry shader can have at most 4 streams",
            1.. if [first, topology] != [Topology::Point; 2] => {
                "when a geometry shader has several streams, each must be a PointStream"
            }
            _ => {
                self.attributes.stream_mask |= 1 << stream;
                return Ok(Role::new(PortKind::Stream(stream), vertex).at(Point::GeometryOut));
            }
        };
        Err(complaint.into())
    }

    fn mesh_role(
        &mut self,
        parameter: &Parameter,
        name: &str,
        kind: PortKind,
    ) -> Result<Role, String> {
        let types = &self.resources.program.types;
        if parameter.modifiers.contains(Modifiers::OUT) == (kind == PortKind::MeshPayload) {
            return Err(format!("this parameter must be declared '{name}'"));
        }
        if kind == PortKind::MeshPayload {
            self.attributes.payload_size =
                self.resources.layouts.size(parameter.ty, Packing::Natural);
            return match self.attributes.payload_size {
                _ if !types.is_numeric(parameter.ty) => {
                    Err("a payload can hold only numbers".into())
                }
                ..=MAX_MESH_PAYLOAD => Ok(Role::new(kind, parameter.ty)),
                size => Err(format!(
                    "the payload has {size} bytes, but Direct3D allows {MAX_MESH_PAYLOAD}"
                )),
            };
        }
        let Type::Array(element, Some(count)) = types[parameter.ty] else {
            return Err(format!("an '{name}' parameter must be an array of constant length"));
        };
        let (what, limit) = match kind {
            PortKind::MeshVertices => ("vertex", &mut self.attributes.max_vertices),
            _ => ("primitive", &mut self.attributes.max_primitives),
        };
        if count > MAX_MESH_OUTPUTS {
            return Err(format!("max {what} count should not exceed {MAX_MESH_OUTPUTS}"));
        }
        if ![0, count].contains(&std::mem::replace(limit, count)) {
            return Err(
                "the 'out indices' and 'out primitives' arrays must have the same length".into()
            );
        }
        let role = Role::new(kind, element);
        let corners = if self.attributes.topology == Some(Topology::Line) { 2 } else { 3 };
        match kind {
            PortKind::MeshVertices => Ok(role.at(Point::MeshVertexOut)),
            PortKind::MeshPrimitives => Ok(role.at(Point::MeshPrimitiveOut)),
            _ if types[element] == Type::Vector(Scalar::UInt, corners) => Ok(role),
            _ => Err(format!(
                "with this output topology, the elements of 'out indices' must be uint{corners}"
            )),
        }
    }

    fn ray_roles(&mut self, function: &Function) -> Vec<Role> {
        let (kinds, takes): (&[_], _) = match self.stage {
            Stage::AnyHit | Stage::ClosestHit => (
                &[PortKind::RayPayload, PortKind::HitAttributes],
                "two parameters: an inout payload and the hit's attributes",
            ),
            Stage::Miss => (&[PortKind::RayPayload], "one parameter: an inout payload"),
            Stage::Callable => (&[PortKind::RayPayload], "one parameter: an inout struct"),
            _ => (&[], "no parameters"),
        };
        if function.parameters.len() != kinds.len() {
            self.error(function.span, format!("'{}' shaders take {takes}", self.stage));
        }
        let pairs = function.parameters.iter().zip(kinds);
        pairs.map(|(parameter, &kind)| self.ray_role(parameter, kind)).collect()
    }

    fn ray_role(
        &mut self,
        &Parameter { name, span, ty, modifiers, .. }: &Parameter,
        kind: PortKind,
    ) -> Role {
        let types = &self.resources.program.types;
        let (what, direction, spelled, size) = match kind {
            PortKind::RayPayload => {
                ("payload", Modifiers::INOUT, "inout", &mut self.attributes.payload_size)
            }
            _ => ("attributes", Modifiers::IN, "in", &mut self.attributes.hit_attributes_size),
        };
        *size = self.resources.layouts.size(ty, Packing::Natural);
        if modifiers & Modifiers::INOUT != direction {
            self.error(span, format!("{what} parameter '{name}' must be '{spelled}'"));
        }
        if !matches!(types[ty], Type::Struct(_)) || !types.is_numeric(ty) {
            self.error(span, format!("{what} parameter '{name}' must be a user-defined type composed of only numeric types"));
        }
        Role::new(kind, ty)
    }
}

fn control_points(count: u32) -> Result<u32, String> {
    match count {
        1..=MAX_CONTROL_POINTS => Ok(count),
        _ => Err(format!("a patch must have 1 to {MAX_CONTROL_POINTS} control points")),
    }
}

fn patch_mismatch(which: &str, expected: u32, count: u32) -> String {
    format!(
        "patch constant function's {which} patch should have {expected} elements, like the hull shader's, but has {count}"
    )
}
