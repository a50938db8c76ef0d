Require Import Words.

Lemma hypernym : forall x, _hike x -> _walk x. Proof. entail. Qed.
Print Assumptions hypernym. (* borrowed_hike_walk *)
Lemma antonym : forall x, _hot x -> ~ _cold x. Proof. entail. Qed.
Print Assumptions antonym. (* borrowed_hot_not_cold *)
Goal forall x, _hot x -> _cold x -> False. Proof. entail. Qed.
Goal forall x, _walk x -> _hike x. not_proved. Abort.
Goal forall x, _piano x -> _dog x. not_proved. Abort.
Goal _dog a -> _animal b. not_proved. Abort.

(* Only what is needed is borrowed. *)
Lemma plain : _dog a /\ _animal a -> _animal a. Proof. entail. Qed.
Print Assumptions plain. (* *)
Lemma one_of_many : _dog a /\ _puppy b /\ _hot a /\ _cold b -> _animal a. Proof. entail. Qed.
Print Assumptions one_of_many. (* borrowed_dog_animal *)

(* An axiom that refutes the premises proves nothing, and does not stand in the way of another. *)
Goal _parent a /\ _child a -> _tall b. not_proved. Abort.
Goal True /\ (_parent a -> _child a -> ~ _tall b). not_proved. Abort.
Goal _dog a /\ ~ _animal a -> _tall b. not_proved. Abort.
Lemma in_spite : _parent a /\ _child a /\ _dog b -> _animal b. Proof. entail. Qed.
Print Assumptions in_spite. (* borrowed_dog_animal *)

(* No chains: a poodle is a dog and a dog is a sausage, in another sense. *)
Section Chains.
  Set Lacuna Threshold "0".
  Parameters _poodle _sausage : Entity -> Prop.
  Goal _poodle a -> _dog a. entail. Qed.
  Goal _dog a -> _sausage a. entail. Qed.
  Goal _poodle a -> _dog b -> _dog a /\ _sausage b. entail. Qed.
  Goal _poodle a -> _dog b -> exists x, _dog x /\ _sausage x /\ x = a. not_proved. Abort.
  Goal _poodle a -> _dog b -> _dog a /\ _sausage a. not_proved. Abort.
  Goal _poodle a -> _dog b -> exists x y, x = a /\ y = b /\ _dog x /\ _sausage y. entail. Qed.
  Unset Lacuna Threshold.
End Chains.

(* Events. *)
Definition someone (who : Entity -> Prop) (does : Event -> Prop) := exists x, who x /\ True /\ exists e, does e /\ Subj e = x.
Lemma denied : ~ someone _animal _walk -> ~ someone _dog _hike. Proof. unfold someone. entail. Qed.
Print Assumptions denied. (* borrowed_dog_animal borrowed_hike_walk *)
Goal ~ someone _dog _hike -> ~ someone _animal _walk. unfold someone. not_proved. Abort.
Goal someone _dog _sleep -> someone _man _hike -> someone _dog _walk. unfold someone. not_proved. Abort.
Goal someone _dog _hike \/ someone _puppy _walk -> someone _animal _walk. unfold someone. entail. Qed.
Goal (forall x, _animal x -> True -> exists e, _hike e /\ Subj e = x) -> someone _dog _sleep -> someone _dog _walk.
Proof. unfold someone. entail. Qed.
Goal (forall x, _animal x -> exists e, _hike e /\ Subj e = x) -> forall x, _dog x -> exists e, _walk e /\ Subj e = x.
Proof. entail. Qed.
Goal (exists x, _dog x /\ (exists e, _sleep e /\ Subj e = x) /\ exists e, _hike e /\ Subj e = x) ->
  (exists e, _animal (Subj e) /\ _walk e) /\ exists e, _animal (Subj e) /\ _sleep e.
Proof. entail. Qed.
Goal (exists x, _dog x /\ exists y, _man y /\ exists e, _chase e /\ Subj e = x /\ Acc e = y) ->
  exists y, _man y /\ exists e, Acc e = y /\ _chase e /\ exists x, x = Subj e /\ _animal x.
Proof. entail. Qed.
Goal (exists x, _dog x /\ exists y, _man y /\ exists e, _chase e /\ Subj e = x /\ Acc e = y) ->
  exists y, _man y /\ exists x, _animal x /\ exists e, _chase e /\ Subj e = y /\ Acc e = x.
not_proved. Abort.
Goal _dog a -> exists x : Event, _animal a. not_proved. Abort.

(* What only firstorder finds, and a search with no end. *)
Goal forall P Q : Prop, ((P -> Q) -> P) -> (P -> Q) -> Q. entail. Qed.
Goal someone _dog _hike -> exists e, _hike e. entail. Qed.
Goal (forall x, _man x -> exists e, _chase e /\ Subj e = x /\ _man (Acc e)) -> _man a -> _dog a. not_proved. Abort.

(* Any arity, a dependent type, a qualified name with no underscore; but the types must agree. *)
Module Other.
  Parameters hike walk : Entity -> Entity -> Event -> Prop.
  Parameters dog animal : forall A : Type, A -> Prop.
  Parameters hot cold : Prop.
End Other.
Goal forall e, Other.hike a b e -> Other.walk a b e. entail. Qed.
Goal Other.dog nat 1 -> Other.animal nat 1. entail. Qed.
Goal Other.hot -> ~ Other.cold. entail. Qed.
Goal forall e, _hike e -> Other.walk a b e. not_proved. Fail abduction. Abort.
