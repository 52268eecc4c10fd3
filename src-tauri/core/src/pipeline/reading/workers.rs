//! A parallel map that keeps the order, and bounds the work in flight in bytes.

use std::ops::ControlFlow;
use std::thread;

use crossbeam_channel::{bounded, unbounded};

const BYTES_IN_FLIGHT: usize = 4 << 20;
const MOST_WORKERS: usize = 12;

/// Room for recursion at the limits of nesting. Pages that are never touched cost nothing.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 256 << 20 } else { 64 << 20 };

/// Takes a job and its size. Breaks when no more results are wanted.
pub(crate) type Submit<'a, Job> = &'a mut dyn FnMut(Job, usize) -> ControlFlow<()>;

/// Takes a result of a job. It waits while an earlier one of the same job is not consumed, and breaks when no more
/// are wanted.
pub(crate) type Deliver<'a, Done> = &'a mut dyn FnMut(Done) -> ControlFlow<()>;

/// Jobs start in their order, so the one that `consume` waits for always has a worker.
pub(crate) fn in_order<Job: Send, Done: Send>(
    produce: impl FnOnce(Submit<'_, Job>) -> ControlFlow<()> + Send,
    work: impl Fn(Job, Deliver<'_, Done>) + Sync,
    mut consume: impl FnMut(Done) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let workers = thread::available_parallelism().map_or(1, usize::from).min(MOST_WORKERS);
    thread::scope(|scope| {
        let (job_sender, jobs) = unbounded::<(Job, crossbeam_channel::Sender<Done>)>();
        let (slot_sender, slots) = unbounded();
        let (release, released) = unbounded();

        for _ in 0..workers {
            let (jobs, work) = (jobs.clone(), &work);
            spawn(scope, move || {
                for (job, slot) in jobs {
                    work(job, &mut |done| slot.send(done).map_or(ControlFlow::Break(()), ControlFlow::Continue));
                }
            });
        }
        spawn(scope, move || {
            let mut in_flight = 0;
            let _ = produce(&mut |job, bytes| {
                while in_flight > 0 && in_flight + bytes > BYTES_IN_FLIGHT {
                    let Ok(bytes) = released.recv() else { return ControlFlow::Break(()) };
                    in_flight -= bytes;
                }
                in_flight += bytes;
                let (slot, answers) = bounded(1);
                let sent = slot_sender.send((answers, bytes)).is_ok() && job_sender.send((job, slot)).is_ok();
                if sent { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        });

        for (answers, bytes) in slots {
            answers.into_iter().try_for_each(&mut consume)?;
            // The producer may have finished.
            let _: Result<(), crossbeam_channel::SendError<usize>> = release.send(bytes);
        }
        ControlFlow::Continue(())
    })
}

fn spawn<'scope>(scope: &'scope thread::Scope<'scope, '_>, body: impl FnOnce() + Send + 'scope) {
    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, body).expect("the system can start a thread");
}
