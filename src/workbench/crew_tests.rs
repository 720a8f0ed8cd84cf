//! A crew gives the answers of one worker.

use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier, Mutex};

use serde_json::{Value, json};

use crate::study::play::crew::{Crew, as_member_of};

struct Table {
    barrier: Barrier,
    claims: AtomicUsize,
    exchanges: AtomicUsize,
    sent: Mutex<Vec<Vec<u8>>>,
}

struct Seat(Arc<Table>, usize, usize);

impl Crew for Seat {
    fn size(&self) -> usize {
        self.1
    }

    fn place(&self) -> usize {
        self.2
    }

    fn claim(&self) -> usize {
        self.0.claims.fetch_add(1, Ordering::SeqCst)
    }

    fn exchange(&self, own: &[u8]) -> Vec<u8> {
        self.0.sent.lock().unwrap()[self.2] = own.into();
        self.0.barrier.wait();
        self.0.claims.store(0, Ordering::SeqCst);
        self.0.exchanges.fetch_add(1, Ordering::SeqCst);
        let mut all = self.0.sent.lock().unwrap().clone();
        all.remove(self.2);
        self.0.barrier.wait();
        all.concat()
    }
}

/// Each member's answers, files and errors, and the number of exchanges.
fn answers(request: &Value, size: usize) -> (Vec<Vec<String>>, usize) {
    let (barrier, sent) = (Barrier::new(size), vec![Vec::new(); size].into());
    let table = Arc::new(Table { barrier, sent, claims: 0.into(), exchanges: 0.into() });
    let member = |place: usize| {
        let heard = Mutex::new(Vec::new());
        let hear = |reply: String| {
            let is_news = !reply.starts_with(r#"{"reply":"progress""#);
            heard.lock().unwrap().extend(is_news.then_some(reply));
        };
        let ask = || super::ask(&request.to_string(), &hear);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        pool.install(|| as_member_of(Rc::new(Seat(table.clone(), size, place)), ask));
        heard.into_inner().unwrap()
    };
    let all = std::thread::scope(|scope| {
        let members = Vec::from_iter((0..size).map(|place| scope.spawn(move || member(place))));
        members.into_iter().map(|it| it.join().unwrap()).collect()
    });
    (all, table.exchanges.load(Ordering::SeqCst))
}

const GAME: &str = "rules:
  currency: { s: 1 }
  params: { luck: { value: 2, range: 0..3, assumed: A guess. } }
  member: { hp: 0, paid: { unit: money } }
  choices: { bed: { barn: { heals: d2 }, inn: { price: 4s, heals: d6 }, trap: { heals: 6 / (hp - 3) } } }
  rules: { rest: paid += bed.price; hp += bed.heals + 2 / luck }
  until: all(hp >= 9)
  metrics: { spent: { value: paid, better: lower } }
  compare: { cost: spent, effect: days }
  search: { worth: 3s, effort: 0.01 }
days: 8
runs: 9000
plans: { barn: { bed: barn }, inn: { bed: inn } }
";

#[test]
fn every_member_of_a_crew_gives_what_one_worker_would_even_where_the_rules_fail() {
    for study in [
        json!({ "kind": "optimize", "aim": { "worth": "3s" }, "wants": null, "forbidden": [], "effort": 0.01 }),
        json!({ "kind": "balance", "vary": ["bed.inn.price=1s,2s"], "wants": ["needed(bed.inn)"], "effort": 0.01 }),
        json!({ "kind": "sweep", "vary": ["luck=1..3"], "worth": null }),
        json!({ "kind": "sweep", "vary": ["luck=0..3"], "worth": null }),
        json!({ "kind": "sensitivity", "worth": null, "worlds": "32", "optimize": false }),
    ] {
        let project = json!({ "main": "s.yaml", "files": { "s.yaml": GAME } });
        let request = json!({ "ask": "study", "study": study, "project": project });
        let (alone, (together, exchanges)) =
            (answers(&request, 1).0.remove(0), answers(&request, 3));
        assert!(exchanges > 0, "{study}: {alone:?}");
        assert!(together.iter().all(|own| *own == alone), "{study}");
    }
}
