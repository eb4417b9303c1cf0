//! A window of a fixed size, with its swap chain.

use windows::Win32::Foundation::{HWND, LPARAM, LRESULT, RECT, WPARAM};
use windows::Win32::Graphics::Direct3D12::ID3D12Resource;
use windows::Win32::Graphics::Dxgi::*;
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::{Interface, Result, w};

use crate::gpu::{self, Gpu};

const SIZE: u16 = 600;

pub struct Window {
    handle: HWND,
    swap_chain: IDXGISwapChain3,
}

impl Window {
    pub fn open(gpu: &Gpu) -> Result<Self> {
        let (name, style) = (w!("Triangle"), WS_CAPTION | WS_SYSMENU | WS_VISIBLE);
        let desc = DXGI_SWAP_CHAIN_DESC1 {
            Width: SIZE.into(),
            Height: SIZE.into(),
            Format: gpu::FORMAT,
            SampleDesc: gpu::ONE_SAMPLE,
            BufferUsage: DXGI_USAGE_RENDER_TARGET_OUTPUT,
            BufferCount: 2,
            SwapEffect: DXGI_SWAP_EFFECT_FLIP_DISCARD,
            ..Default::default()
        };
        unsafe {
            RegisterClassW(&WNDCLASSW {
                lpfnWndProc: Some(on_message),
                lpszClassName: name,
                hCursor: LoadCursorW(None, IDC_ARROW)?,
                ..Default::default()
            });
            let mut frame = RECT { left: 0, top: 0, right: SIZE.into(), bottom: SIZE.into() };
            AdjustWindowRect(&raw mut frame, style, false)?;
            let handle = CreateWindowExW(
                WINDOW_EX_STYLE::default(),
                name,
                name,
                style,
                CW_USEDEFAULT,
                CW_USEDEFAULT,
                frame.right - frame.left,
                frame.bottom - frame.top,
                None,
                None,
                None,
                None,
            )?;
            let factory: IDXGIFactory2 = CreateDXGIFactory1()?;
            let swap_chain =
                factory.CreateSwapChainForHwnd(&gpu.queue, handle, &raw const desc, None, None)?;
            Ok(Self { handle, swap_chain: swap_chain.cast()? })
        }
    }

    /// Handles the messages that have come.
    pub fn is_open(&self) -> bool {
        let mut message = MSG::default();
        unsafe {
            while PeekMessageW(&raw mut message, None, 0, 0, PM_REMOVE).as_bool() {
                DispatchMessageW(&raw const message);
            }
            IsWindow(Some(self.handle)).as_bool()
        }
    }

    pub fn back_buffer(&self) -> Result<ID3D12Resource> {
        unsafe { self.swap_chain.GetBuffer(self.swap_chain.GetCurrentBackBufferIndex()) }
    }

    pub fn present(&self) -> Result<()> {
        unsafe { self.swap_chain.Present(1, DXGI_PRESENT::default()).ok() }
    }
}

extern "system" fn on_message(window: HWND, message: u32, w: WPARAM, l: LPARAM) -> LRESULT {
    unsafe { DefWindowProcW(window, message, w, l) }
}
