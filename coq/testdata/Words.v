From Lacuna Require Export Abduction.

#[export] Set Lacuna Knowledge "search".

Parameters Entity Event : Type.
Parameters Subj Acc : Event -> Entity.
Parameters _man _woman _dog _puppy _animal _parent _child _tall _piano _hot _cold : Entity -> Prop.
Parameters _hike _walk _sleep _chase : Event -> Prop.
Parameters a b : Entity.

Ltac not_proved := assert_fails entail.
