(* Many goals in one file, each under a time limit. *)
From Lacuna Require Import Abduction.

Parameter Event : Type.
Parameters _hike _walk : Event -> Prop.

Tactic Notation "report" string(name) :=
  tryif (timeout 5 entail) then idtac name "proved" else idtac name "unproved".

Goal forall e, _hike e -> _walk e. report "forward". Abort.
Goal forall e, _walk e -> _hike e. report "converse". Abort.
