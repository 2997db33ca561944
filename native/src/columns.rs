//! Flattening. The row layouts are listed in `decode/columns.py`, and `decode/portable.py`
//! must produce the same.

use boxcars::{ActorId, Attribute, RemoteId, Replay, UniqueId, Vector3f};

const NO_ACTOR: i32 = -1;

/// The updates of one attribute, in stream order.
#[derive(Default)]
pub struct Table {
    /// (frame, actor) as i32.
    pub keys: Vec<u8>,
    /// Rows of f32 if `real`, otherwise of i64.
    pub values: Vec<u8>,
    pub real: bool,
    pub texts: Vec<String>,
}

#[derive(Default)]
pub struct Columns {
    pub objects: Vec<String>,
    pub names: Vec<String>,
    pub frames: Vec<u8>,
    pub spawns: Vec<u8>,
    pub deletions: Vec<u8>,
    /// One for each wanted name.
    pub tables: Vec<Table>,
}

impl Columns {
    pub fn new(replay: Replay, wanted: &[String]) -> Self {
        let table_of: Vec<Option<usize>> = replay
            .objects
            .iter()
            .map(|object| wanted.iter().position(|name| name == object))
            .collect();
        let mut columns = Columns {
            objects: replay.objects,
            names: replay.names,
            tables: wanted.iter().map(|_| Table::default()).collect(),
            ..Columns::default()
        };
        let frames = replay.network_frames.map(|n| n.frames).unwrap_or_default();
        for (index, frame) in (0..).zip(frames) {
            put(
                &mut columns.frames,
                [frame.time, frame.delta].map(f32::to_le_bytes),
            );
            for new in frame.new_actors {
                let row = [
                    index,
                    new.actor_id.0,
                    new.object_id.0,
                    new.name_id.unwrap_or(-1),
                ];
                put(&mut columns.spawns, row.map(i32::to_le_bytes));
            }
            for actor in frame.deleted_actors {
                put(
                    &mut columns.deletions,
                    [index, actor.0].map(i32::to_le_bytes),
                );
            }
            for update in &frame.updated_actors {
                if let Some(&Some(slot)) = table_of.get(update.object_id.0 as usize) {
                    let table = &mut columns.tables[slot];
                    put(
                        &mut table.keys,
                        [index, update.actor_id.0].map(i32::to_le_bytes),
                    );
                    table.push(&update.attribute);
                }
            }
        }
        columns
    }
}

fn put<const SIZE: usize, const COUNT: usize>(buffer: &mut Vec<u8>, row: [[u8; SIZE]; COUNT]) {
    buffer.extend_from_slice(row.as_flattened());
}

fn actor_if(present: bool, actor: ActorId) -> i32 {
    if present { actor.0 } else { NO_ACTOR }
}

fn axes(vector: Option<Vector3f>) -> [f32; 3] {
    vector.map_or([0.0; 3], |v| [v.x, v.y, v.z])
}

impl Table {
    fn integers<const COUNT: usize>(&mut self, row: [i64; COUNT]) {
        put(&mut self.values, row.map(i64::to_le_bytes));
    }

    fn reals<const COUNT: usize>(&mut self, row: [f32; COUNT]) {
        self.real = true;
        put(&mut self.values, row.map(f32::to_le_bytes));
    }

    fn collision(&mut self, actors: [i32; 2], velocities: [Vector3f; 2]) {
        self.reals(actors.map(|actor| actor as f32));
        self.reals(axes(Some(velocities[0])));
        self.reals(axes(Some(velocities[1])));
    }

    fn unique_id(&mut self, id: &UniqueId) {
        self.integers([id.system_id.into(), id.local_id.into()]);
        self.texts.push(match &id.remote_id {
            RemoteId::PlayStation(id) => id.online_id.to_string(),
            RemoteId::PsyNet(id) => id.online_id.to_string(),
            RemoteId::Switch(id) => id.online_id.to_string(),
            RemoteId::SplitScreen(id) => id.to_string(),
            RemoteId::Steam(id) | RemoteId::Xbox(id) | RemoteId::QQ(id) => id.to_string(),
            RemoteId::Epic(id) => id.clone(),
            _ => String::new(),
        });
    }

    fn push(&mut self, attribute: &Attribute) {
        match *attribute {
            Attribute::RigidBody(body) => {
                // Most updates are these, so the row is written in one go.
                let (at, turn) = (body.location, body.rotation);
                let [v, w] = [body.linear_velocity, body.angular_velocity].map(axes);
                let asleep = u8::from(body.sleeping).into();
                self.reals([
                    at.x, at.y, at.z, v[0], v[1], v[2], w[0], w[1], w[2], turn.x, turn.y, turn.z,
                    turn.w, asleep,
                ]);
            }
            Attribute::Byte(value) => self.integers([value.into()]),
            Attribute::Boolean(value) => self.integers([value.into()]),
            Attribute::Int(value) => self.integers([value.into()]),
            Attribute::Int64(value) => self.integers([value]),
            Attribute::Float(value) => self.reals([value]),
            Attribute::Location(vector) => self.reals(axes(Some(vector))),
            Attribute::String(ref text) => self.texts.push(text.clone()),
            Attribute::UniqueId(ref id) => self.unique_id(id),
            Attribute::StatEvent(event) => self.integers([event.object_id.into()]),
            Attribute::ActiveActor(link) => {
                self.integers([link.actor.0.into(), link.active.into()]);
            }
            Attribute::Welded(weld) => self.integers([weld.actor.0.into(), weld.active.into()]),
            Attribute::ReplicatedBoost(ref boost) => {
                self.integers([boost.boost_amount.into(), boost.grant_count.into()]);
            }
            Attribute::Pickup(pickup) => {
                let by = pickup.instigator.map_or(NO_ACTOR, |actor| actor.0);
                self.integers([by.into(), pickup.picked_up.into()]);
            }
            Attribute::PickupNew(pickup) => {
                let by = pickup.instigator.map_or(NO_ACTOR, |actor| actor.0);
                self.integers([by.into(), pickup.picked_up.into()]);
            }
            Attribute::Demolish(ref d) => self.collision(
                [
                    actor_if(d.attacker_flag, d.attacker),
                    actor_if(d.victim_flag, d.victim),
                ],
                [d.attack_velocity, d.victim_velocity],
            ),
            Attribute::DemolishFx(ref d) => self.collision(
                [
                    actor_if(d.attacker_flag, d.attacker),
                    actor_if(d.victim_flag, d.victim),
                ],
                [d.attack_velocity, d.victim_velocity],
            ),
            Attribute::DemolishExtended(ref d) => self.collision(
                [d.attacker, d.victim].map(|link| actor_if(link.active, link.actor)),
                [d.attacker_velocity, d.victim_velocity],
            ),
            Attribute::Loadout(ref loadout) => self.integers([loadout.body.into(); 2]),
            Attribute::TeamLoadout(ref teams) => {
                self.integers([teams.blue.body.into(), teams.orange.body.into()]);
            }
            Attribute::CamSettings(ref camera) => self.reals([
                camera.fov,
                camera.height,
                camera.angle,
                camera.distance,
                camera.stiffness,
                camera.swivel,
                camera.transition.unwrap_or(0.0),
            ]),
            _ => {}
        }
    }
}
