//! Runs jobs on rayon's threads, as many at once as Cargo's jobserver allows.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, mpsc};

use hlsl_syntax::limits::STACK_SIZE;
use jobserver::{Acquired, Client};
use rayon::{ThreadPool, ThreadPoolBuilder};

pub struct Threads {
    count: usize,
    jobserver: Option<Client>,
    /// Started on first use.
    pool: OnceLock<ThreadPool>,
}

enum Signal {
    /// Another thread may work. It holds the jobserver's token, if there is one, while it does.
    Permit(Option<Acquired>),
    Finished,
}

impl Threads {
    /// Without a `count`, there is one for each processor.
    pub fn new(count: Option<usize>, jobserver: Option<Client>) -> Self {
        let count =
            count.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        Self { count: count.max(1), jobserver, pool: OnceLock::new() }
    }

    /// Starts the items in their order, and returns the results in that order.
    pub fn map<T: Sync, R: Send>(&self, items: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<R> {
        if items.is_empty() {
            return Vec::new();
        }
        let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::with_capacity(items.len())));
        self.run(self.count.min(items.len()), &|| {
            let mut own = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(item) = items.get(index) else { break };
                own.push((index, job(item)));
            }
            crate::lock(&results).append(&mut own);
        });
        let mut results = std::mem::take(&mut *crate::lock(&results));
        results.sort_by_key(|result| result.0);
        results.into_iter().map(|result| result.1).collect()
    }

    /// One worker runs on the token that every process has. The others start as tokens come.
    fn run(&self, workers: usize, work: &(dyn Fn() + Sync)) {
        let (sender, signals) = mpsc::channel();
        let helper = self.jobserver.clone().filter(|_| workers > 1).map(|client| {
            let sender = sender.clone();
            client.into_helper_thread(move |token| drop(sender.send(Signal::Permit(token.ok()))))
        });
        for _ in 1..workers {
            match &helper {
                Some(Ok(helper)) => helper.request_token(),
                _ => drop(sender.send(Signal::Permit(None))),
            }
        }
        let pool = self.pool.get_or_init(|| {
            let builder = ThreadPoolBuilder::new().num_threads(self.count).stack_size(STACK_SIZE);
            builder.build().expect("the system refuses to start the compiler's threads")
        });
        pool.in_place_scope(|scope| {
            let finish = Finish(sender);
            scope.spawn(move |_| {
                let _finish = finish;
                work();
            });
            while let Ok(Signal::Permit(token)) = signals.recv() {
                scope.spawn(move |_| {
                    let _token = token;
                    work();
                });
            }
        });
    }
}

/// Signals when it is dropped, so that a panic ends the wait too.
struct Finish(mpsc::Sender<Signal>);

impl Drop for Finish {
    fn drop(&mut self) {
        drop(self.0.send(Signal::Finished));
    }
}

/// Runs the compiler on a stack that its limits were chosen for, whatever the caller's.
pub fn on_large_stack<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work);
        let thread = thread.expect("the system refuses to start the compiler's thread");
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn no_more_jobs_run_than_the_jobserver_allows() {
        for tokens in [0, 2] {
            let client = Client::new(tokens).unwrap();
            let (running, most) = (AtomicUsize::new(0), AtomicUsize::new(0));
            let items: Vec<usize> = (0..40).collect();
            let doubled = Threads::new(Some(8), Some(client.clone())).map(&items, |item| {
                most.fetch_max(running.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
                std::thread::sleep(Duration::from_millis(1));
                running.fetch_sub(1, Ordering::SeqCst);
                item * 2
            });
            assert!(doubled.into_iter().eq((0..80).step_by(2)));
            assert!(most.into_inner() <= tokens + 1);
            assert_eq!(client.available().unwrap(), tokens);
        }
    }
}
