//! `respite serve`: the page, the workbench and one folder's files, over HTTP on loopback.

mod folder;
mod guard;
mod job;
mod page;
mod routes;
#[cfg(test)]
mod typescript;

use std::hash::BuildHasher;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;

use crate::language::diagnostic::{Error, Result};
use folder::ServedFolder;
use guard::Guard;

pub struct Server {
    listener: TcpListener,
    guard: Guard,
    folder: ServedFolder,
}

impl Server {
    /// Serves a folder, or the folder of a scenario, which the page then opens.
    pub fn bind(path: &Path, port: Option<u16>) -> Result<Self> {
        let folder = ServedFolder::new(path)?;
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        // A browser keeps unsaved work by port, so a folder has the same one whenever it is free.
        let usual = 20_000 + (rustc_hash::FxBuildHasher.hash_one(folder.root()) % 10_000) as u16;
        let listener = port.map_or_else(|| bind(usual).or_else(|_| bind(0)), bind);
        let bound = listener.and_then(|socket| Ok((socket.local_addr()?.port(), socket)));
        let (port, listener) = bound.map_err(|cause| {
            Error::new(format!("cannot listen on port {}: {cause}", port.unwrap_or(usual)))
                .help("leave out `--port` to take a free one")
        })?;
        Ok(Server { listener, guard: Guard::new(port)?, folder })
    }

    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// Returns only if it fails.
    pub fn serve(self) -> Result<()> {
        let routes = routes::routes(self.guard, self.folder, rayon::current_num_threads());
        let serve = || {
            self.listener.set_nonblocking(true)?;
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            runtime.block_on(async {
                use axum::serve::ListenerExt;
                let listener = tokio::net::TcpListener::from_std(self.listener)?;
                // Replies are small, so Nagle's algorithm would delay them.
                axum::serve(listener.tap_io(|stream| _ = stream.set_nodelay(true)), routes).await
            })
        };
        serve().map_err(|cause| Error::new(format!("the server stopped: {cause}")))
    }
}
