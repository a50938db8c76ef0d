(* What Lacuna would lend to a goal. *)

open Names
open EConstr
open Predicates

(* [statement] says that [source] gives [target], or rules it out. *)
type t = { name : Id.t; statement : types; source : constr; target : constr; excludes : bool; remark : string }

let statement env sigma source target excludes =
  let binders, _ = Reductionops.splay_prod env sigma source.typ in
  let arity = List.length binders in
  let said_of predicate = mkApp (predicate, Array.init arity (fun i -> mkRel (arity - i))) in
  let negation = mkRef (Coqlib.lib_ref "core.not.type", EInstance.empty) in
  let conclusion = if excludes then mkApp (negation, [| said_of target.term |]) else said_of target.term in
  let bind body (binder, typ) = mkProd (Context.map_annot (fun _ -> Name (Id.of_string "x")) binder, typ, body) in
  List.fold_left bind (mkArrowR (said_of source.term) (Vars.lift 1 conclusion)) binders

let word { ident; _ } = if ident.[0] = '_' then String.sub ident 1 (String.length ident - 1) else ident

(* The likeliest come first. One that the goal already has is left out. *)
let for_goal env sigma conclusion =
  let predicates = Predicates.of_goal env sigma conclusion in
  let describe { ident; typ; known; wanted; _ } =
    let agrees typ other = Reductionops.is_conv env sigma typ other in
    let type_number = CList.index0 agrees typ (List.map (fun p -> p.typ) predicates) in
    Server.{ name = ident; type_number; known; wanted }
  in
  let make Server.{ source; target; excludes; remark } =
    let source = List.nth predicates source and target = List.nth predicates target in
    let name = Id.of_string (Predicates.prefix ^ word source ^ (if excludes then "_not_" else "_") ^ word target) in
    let statement = statement env sigma source target excludes in
    { name; statement; source = source.term; target = target.term; excludes; remark }
  in
  let hypotheses = List.map Context.Named.Declaration.get_type (named_context env) in
  Server.ask (List.map describe predicates)
  |> List.map make
  |> List.filter (fun loan -> not (List.exists (eq_constr sigma loan.statement) hypotheses))

(* Axioms about parameters all hold if the parameters are true of nothing, so they never give False. That is not so
   of a definition, nor of a variable or a functor's argument, for which anything can be put later. *)
let may_be_axiom env sigma loan =
  let is_parameter term =
    match kind sigma term with
    | Constr.Const (c, _) ->
      let body = Environ.lookup_constant c env in
      (not (Declareops.constant_has_body body || Declareops.constant_is_polymorphic body))
      && not (ModPath.is_bound (Constant.modpath c) || ModPath.is_bound (KerName.modpath (Constant.canonical c)))
    | _ -> false
  in
  is_parameter loan.source && is_parameter loan.target && not (Lib.is_modtype ())

(* Whether [second] can start from what [first] concludes. An exclusion starts from either side. *)
let leads_to sigma first second =
  let starts_from = eq_constr sigma first.target in
  (not first.excludes) && (starts_from second.source || (second.excludes && starts_from second.target))
