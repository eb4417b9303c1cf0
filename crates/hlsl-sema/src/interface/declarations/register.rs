//! Holds `register` annotations against what they stand on.

use hlsl_syntax::{Diagnostic, Span};

use super::Check;
use crate::hir::{Annotations, Buffer, Global, Register, RegisterSlot, Storage};
use crate::interface::block::holds_numbers;
use crate::interface::registers::UNASSIGNED;
use crate::interface::resources::{own_handle, register_counts};
use crate::types::{Handle, ResourceClass, Type};

impl Check<'_> {
    pub(super) fn no_registers(
        &mut self,
        annotations: &Annotations,
        report: fn(Span, &'static str) -> Diagnostic,
    ) {
        let message =
            "'register' attribute only applies to cbuffer/tbuffer and external global variables";
        self.diagnostics.extend(annotations.registers.iter().map(|it| report(it.span, message)));
    }

    pub(super) fn group_shared_registers(&mut self, global: &Global) {
        for register in &global.annotations.registers {
            match register.slot {
                Some(slot) if matches!(slot.letter, 't' | 'u' | 's') => {
                    self.error(slot.span, only_applies(slot))
                }
                Some(slot) => self.warn(slot.span, only_applies(slot)),
                None => self.warn(
                    register.span,
                    "a register space means nothing on a groupshared variable",
                ),
            }
        }
    }

    pub(super) fn buffer_registers(&mut self, buffer: &Buffer) {
        let class = if buffer.is_tbuffer { ResourceClass::Srv } else { ResourceClass::Cbv };
        self.forms(&buffer.annotations.registers);
        for register in &buffer.annotations.registers {
            if let Some((_, span)) = register.profile {
                self.error(span, "user defined constant buffer slots cannot be target specific");
            }
            match register.slot {
                Some(slot) if slot.letter != class.letter() => {
                    self.wrong_letter(slot, class, Diagnostic::error)
                }
                Some(slot) => self.range(slot, 1),
                None => {}
            }
        }
    }

    pub(super) fn uniform_registers(&mut self, global: &Global) {
        let (types, registers) = (&self.program.types, &global.annotations.registers);
        let element = types[types.innermost(global.ty)];
        if registers.is_empty() && !matches!(types[global.ty], Type::Array(..)) {
            return;
        }
        let counts = register_counts(types, global.ty);
        if counts.iter().any(|&count| count >= u32::MAX.into()) {
            return self.error(global.span, TOO_HIGH);
        }
        self.forms(registers);
        let loses_space = global.storage != Storage::Uniform(None) && counts != [0; 4];
        for register in registers {
            if let Some((_, span)) = register.space.filter(|it| loses_space && it.0 != 0) {
                let warning =
                    Diagnostic::warning(span, "as in DXC, a space is ignored inside a buffer");
                self.diagnostics.push(warning.with_help("declare the resource outside the braces"));
            }
            match (element, register.slot) {
                (Type::Resource(handle), Some(slot)) => self.on_resource(slot, &handle, counts),
                (Type::Struct(_), Some(slot)) => match own_handle(types, global.ty) {
                    Some(handle) => self.on_resource(slot, handle, counts),
                    None => self.on_struct(slot, global, counts),
                },
                (Type::Error, _) | (Type::Resource(_) | Type::Struct(_), None) => {}
                (Type::Object(_) | Type::String, _) => {
                    self.warn(register.span, "this type takes no register")
                }
                _ => self.on_number(register, global),
            }
        }
    }

    /// What DXC's grammar has and Clang's lacks, and repeated letters.
    fn forms(&mut self, registers: &[Register]) {
        for (index, register) in registers.iter().enumerate() {
            if let Some((profile, span)) = register.profile {
                self.warn(span, format!("the profile '{profile}' is ignored: the last register annotation applies to every target"));
            }
            if register.has_subscript {
                self.warn(register.span, "the subscript of a register is ignored");
            }
            let Some(slot) = register.slot else { continue };
            if slot.number.is_none() {
                let fixed = format!("{}0", slot.letter);
                let warning = Diagnostic::warning(
                    slot.span,
                    format!("register has no number, and is read as {fixed}"),
                );
                self.diagnostics.push(warning.with_fix(slot.span, fixed));
            }
            let profile = |register: &Register| register.profile.map(|profile| profile.0);
            let peers =
                registers[..index].iter().rev().filter(|it| profile(it) == profile(register));
            if let Some(earlier) =
                peers.filter_map(|it| it.slot).find(|it| it.letter == slot.letter)
            {
                let agree = earlier.number.unwrap_or(0) == slot.number.unwrap_or(0);
                let report = if agree { Diagnostic::warning } else { Diagnostic::error };
                let message =
                    format!("binding type '{}' cannot be applied more than once", slot.letter);
                self.diagnostics.push(
                    report(slot.span, message).with_label(earlier.span, "first applied here"),
                );
            }
        }
    }

    fn on_resource(&mut self, slot: RegisterSlot, handle: &Handle, counts: [u64; 4]) {
        if slot.letter != handle.class.letter() {
            let dxc_accepts = match handle.class {
                _ if handle.acceleration_structure => true,
                ResourceClass::Srv => slot.letter == 's' && handle.dimension.is_some(),
                ResourceClass::Sampler => slot.letter == 't',
                ResourceClass::Uav => handle.samples.is_some(),
                ResourceClass::Cbv => false,
            };
            let report = if dxc_accepts { Diagnostic::warning } else { Diagnostic::error };
            self.wrong_letter(slot, handle.class, report);
        }
        self.range(slot, counts[handle.class as usize]);
    }

    fn on_struct(&mut self, slot: RegisterSlot, global: &Global, counts: [u64; 4]) {
        let letter = slot.letter;
        let missing = match class_of(letter) {
            Some(class) if counts[class as usize] > 0 => {
                return self.range(slot, counts[class as usize]);
            }
            Some(class) => resources_of(class),
            None if letter == 'i' => return self.warn(slot.span, only_applies(slot)),
            None if global.storage != Storage::Uniform(None) => {
                return self.warn(slot.span, C_IN_BUFFER);
            }
            None if holds_numbers(&self.program.types, global.ty) => return,
            None => "numeric types",
        };
        self.warn(
            slot.span,
            format!("binding type '{letter}' only applies to types containing {missing}"),
        );
    }

    fn on_number(&mut self, register: &Register, global: &Global) {
        let in_globals = global.storage == Storage::Uniform(None);
        if let Some((_, span)) = register.space {
            let both_reject = in_globals && register.slot.is_some();
            let report = if both_reject { Diagnostic::error } else { Diagnostic::warning };
            self.diagnostics
                .push(report(span, "register space cannot be specified on global constants"));
        }
        let Some(slot) = register.slot else { return };
        let message = match slot.letter {
            'c' if in_globals => return,
            'c' => return self.warn(slot.span, C_IN_BUFFER),
            'b' => B_ON_NUMBER.into(),
            'i' => only_applies(slot),
            _ => return self.error(slot.span, only_applies(slot)),
        };
        let mut warning = Diagnostic::warning(slot.span, message);
        if in_globals {
            let row = format!("c{}", slot.number.unwrap_or(0));
            warning = warning
                .with_note(format!("as in DXC, it acts like {row}"))
                .with_fix(slot.span, row);
        }
        self.diagnostics.push(warning);
    }

    fn wrong_letter(
        &mut self,
        slot: RegisterSlot,
        class: ResourceClass,
        report: fn(Span, String) -> Diagnostic,
    ) {
        let fixed = format!("{}{}", class.letter(), slot.number.unwrap_or(0));
        self.diagnostics.push(report(slot.span, only_applies(slot)).with_fix(slot.span, fixed));
    }

    fn range(&mut self, slot: RegisterSlot, count: u64) {
        let first = slot.number.unwrap_or(0);
        if u64::from(first) + count > 1 << 32 {
            let note = format!("it takes {count} registers from {}{first}", slot.letter);
            self.diagnostics.push(Diagnostic::error(slot.span, TOO_HIGH).with_note(note));
        } else if first == UNASSIGNED {
            self.warn(
                slot.span,
                format!("register {UNASSIGNED} means none in DXIL, so one is allocated"),
            );
        }
    }
}

const TOO_HIGH: &str = "register number should not exceed 4294967295";
const B_ON_NUMBER: &str = "binding type 'b' only applies to constant buffers. The 'bool constant' binding type is no longer supported";
const C_IN_BUFFER: &str =
    "binding type 'c' ignored in buffer declaration. Did you mean 'packoffset'?";

fn class_of(letter: char) -> Option<ResourceClass> {
    ResourceClass::ALL.into_iter().find(|class| class.letter() == letter)
}

fn resources_of(class: ResourceClass) -> &'static str {
    match class {
        ResourceClass::Srv => "SRV resources",
        ResourceClass::Uav => "UAV resources",
        ResourceClass::Cbv => "constant buffer resources",
        ResourceClass::Sampler => "sampler state",
    }
}

fn only_applies(RegisterSlot { letter, .. }: RegisterSlot) -> String {
    match class_of(letter) {
        Some(class) => format!("binding type '{letter}' only applies to {}", resources_of(class)),
        None if letter == 'c' => {
            "binding type 'c' only applies to numeric variables in the global scope".into()
        }
        None => {
            "binding type 'i' ignored. The 'integer constant' binding type is no longer supported"
                .into()
        }
    }
}
