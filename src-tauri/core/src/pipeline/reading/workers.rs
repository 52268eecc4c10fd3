//! A parallel map that keeps the order, and bounds the work in flight in bytes.

use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::thread::{self, Scope, ScopedJoinHandle};

use crossbeam_channel::{bounded, unbounded};

/// How far reading runs ahead, for each worker.
const BYTES_AHEAD: usize = 1 << 20;
/// Larger jobs run side by side too, one on each worker, while they have no more than this together.
const MOST_BYTES_AT_WORK: usize = 128 << 20;
const MOST_WORKERS: usize = 12;

/// Room for recursion at the limits of nesting. Pages that are never touched cost nothing.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 256 << 20 } else { 64 << 20 };

/// Takes a job and its size. Breaks when no more results are wanted.
pub(crate) type Submit<'a, Job> = &'a mut dyn FnMut(Job, usize) -> ControlFlow<()>;

/// Takes a result of a job. It waits while earlier ones of the same job are not consumed, and breaks when no more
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

        let mut threads = Vec::new();
        for _ in 0..workers {
            let (jobs, work) = (jobs.clone(), &work);
            threads.push(spawn(scope, move || {
                for (job, slot) in jobs {
                    work(job, &mut |done| slot.send(done).map_or(ControlFlow::Break(()), ControlFlow::Continue));
                }
            }));
        }
        threads.push(spawn(scope, move || {
            let (mut jobs_in_flight, mut bytes_in_flight) = (0, 0);
            let _ = produce(&mut |job, bytes| {
                while !has_room(workers, jobs_in_flight, bytes_in_flight + bytes) {
                    let Ok(bytes) = released.recv() else { return ControlFlow::Break(()) };
                    (jobs_in_flight, bytes_in_flight) = (jobs_in_flight - 1, bytes_in_flight - bytes);
                }
                (jobs_in_flight, bytes_in_flight) = (jobs_in_flight + 1, bytes_in_flight + bytes);
                // With room for a large result and for the job's end, its worker need not wait for earlier jobs.
                let (slot, answers) = bounded(2);
                let sent = slot_sender.send((answers, bytes)).is_ok() && job_sender.send((job, slot)).is_ok();
                if sent { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }));

        let flow = slots.into_iter().try_for_each(move |(answers, bytes)| {
            answers.into_iter().try_for_each(&mut consume)?;
            // The producer may have finished.
            let _: Result<(), crossbeam_channel::SendError<usize>> = release.send(bytes);
            ControlFlow::Continue(())
        });
        // A handle that is dropped detaches its thread, and glibc can crash if one with a large stack ends just then.
        threads.into_iter().for_each(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)));
        flow
    })
}

/// Whether another job may start. `bytes` counts it too.
fn has_room(workers: usize, jobs_in_flight: usize, bytes: usize) -> bool {
    let has_idle_worker = jobs_in_flight < workers;
    jobs_in_flight == 0 || bytes <= if has_idle_worker { MOST_BYTES_AT_WORK } else { (workers + 1) * BYTES_AHEAD }
}

fn spawn<'scope>(
    scope: &'scope Scope<'scope, '_>,
    body: impl FnOnce() + Send + 'scope,
) -> ScopedJoinHandle<'scope, ()> {
    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, body).expect("the system can start a thread")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_consumer_that_stops_frees_a_producer_and_workers_that_wait() {
        let flow = in_order(
            |submit| (0..).try_for_each(|job| submit(job, BYTES_AHEAD)),
            |job: u32, deliver| while deliver(job).is_continue() {},
            |_| ControlFlow::Break(()),
        );
        assert!(flow.is_break());
    }

    #[test]
    fn large_jobs_keep_every_worker_busy_but_do_not_queue() {
        assert!(has_room(4, 3, 40 << 20) && !has_room(4, 4, 50 << 20));
        assert!(has_room(4, 0, 200 << 20) && !has_room(4, 1, 201 << 20));
    }
}
