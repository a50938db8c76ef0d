(* Searches that are bounded by steps, so that a script does the same on any machine. *)

let limit = Goptions.declare_nat_option_and_ref ~depr:false ~key:[ "Lacuna"; "Steps" ] ~value:1000
let left = ref max_int

(* No tactic catches a timeout, so it ends the whole search at once. *)
let spend = Proofview.Goal.enter (fun _ -> decr left; if !left < 0 then raise Control.Timeout else Proofview.tclUNIT ())

(* A proof of [statement] by the first of [searches] that finds one. *)
let prove searches env sigma statement =
  let attempt search =
    left := limit ();
    Fun.protect ~finally:(fun () -> left := max_int) @@ fun () ->
    let name = Names.Id.of_string "entail" in
    match Proof.refine_by_tactic ~name ~poly:false env sigma statement (Tacticals.tclCOMPLETE search) with
    | proof, sigma -> Some (sigma, EConstr.of_constr proof)
    | exception Control.Timeout when !left < 0 -> None
    | exception e when CErrors.noncritical e -> None
  in
  List.find_map attempt searches
