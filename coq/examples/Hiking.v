From Lacuna Require Import Abduction.

Parameters Entity Event : Type.
Parameter Subj : Event -> Entity.
Parameters _dog _animal _parent _child _tall : Entity -> Prop.
Parameters _hike _walk : Event -> Prop.

Theorem hiking_is_walking : forall x, _hike x -> _walk x.
Proof. abduction. firstorder. Qed.
Print Assumptions hiking_is_walking. (* borrowed_hike_walk *)

Theorem no_child : forall x, _parent x -> ~ _child x.
Proof. entail. Qed.
Print Assumptions no_child. (* borrowed_parent_not_child *)

(* A tall dog hikes, so an animal walks. *)
Theorem an_animal_walks :
  (exists x, _dog x /\ _tall x /\ exists e, _hike e /\ Subj e = x) ->
  exists x, _animal x /\ exists e, _walk e /\ Subj e = x.
Proof. entail. Qed.
Print Assumptions an_animal_walks. (* borrowed_dog_animal borrowed_hike_walk *)

Goal forall x, _walk x -> _hike x.
Proof. Fail entail. Abort.
