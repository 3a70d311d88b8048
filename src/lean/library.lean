== xor
/-- The xor of two natural numbers. -/
def nimSum (a b : Int) : Int := (a.toNat ^^^ b.toNat : Nat)
== lists of heaps
/-! The game's list is a `List Position`, with one heap for each entry. `Rule` says what may take the place of an entry, and
`Step` picks the entry. -/
== entry
/-- The entry of a table at an index, counted from 0. -/
def entry : List Int → Int → Int
  | [], _ => 0
  | first :: rest, index => if index = 0 then first else entry rest (index - 1)
== normal play
/-- A move follows a rule, and stays in the domain. -/
def Move (p q : Position) : Prop := Rule p q ∧ Valid q

mutual
/-- The player to move wins: some move leaves a lost position. -/
inductive Wins : Position → Prop
  | move {p q} : Move p q → Loses q → Wins p
/-- The player to move loses: every move leaves a won position. -/
inductive Loses : Position → Prop
  | always {p} : (∀ q, Move p q → Wins q) → Loses p
end
== misère play
/-- A move follows a rule, and stays in the domain. -/
def Move (p q : Position) : Prop := Rule p q ∧ Valid q

mutual
/-- The player to move wins: there is no move, or one that leaves a lost position. -/
inductive Wins : Position → Prop
  | stuck {p} : (∀ q, ¬ Move p q) → Wins p
  | move {p q} : Move p q → Loses q → Wins p
/-- The player to move loses: there is a move, and every move leaves a won position. -/
inductive Loses : Position → Prop
  | always {p q} : Move p q → (∀ q, Move p q → Wins q) → Loses p
end
== values
/-- A move follows a rule, and every component that it leaves lies in the domain. -/
def Move (p : Position) (option : List Position) : Prop := Rule p option ∧ ∀ q ∈ option, Valid q

/-- A move in a sum is a move in one of its components. -/
inductive Step : List Position → List Position → Prop
  | first {p option rest} : Move p option → Step (p :: rest) (option ++ rest)
  | later {p rest next} : Step rest next → Step (p :: rest) (p :: next)

/-- The Grundy value is the least natural number that is not the value of an option. -/
inductive Value : List Position → Nat → Prop
  | mex {sum value} (of : List Position → Nat) :
    (∀ next, Step sum next → Value next (of next)) →
    (∀ next, Step sum next → of next ≠ value) →
    (∀ less, less < value → ∃ next, Step sum next ∧ of next = less) → Value sum value
== total
/-- The xor of the law at the components of a sum. -/
def total : List Position → Int
  | [] => 0
  | [p] => law p
  | p :: rest => nimSum (law p) (total rest)
== options
set_option linter.unusedSimpArgs false
set_option maxRecDepth 100000
set_option maxHeartbeats 2000000
== order
/-- A dictionary order: the measure falls, or it stays and the rest of the order decides. -/
def Falls (measure : Position → Int) (rest : Position → Position → Prop) (q p : Position) : Prop :=
  0 ≤ measure q ∧ measure q < measure p ∨ measure q = measure p ∧ rest q p

theorem falls_ends {measure rest} (ends : WellFounded rest) : WellFounded (Falls measure rest) := by
  have bySize : ∀ size : Nat, ∀ p, (measure p).toNat = size → Acc (Falls measure rest) p := by
    intro size
    induction size using Nat.strongRecOn with | _ size smaller =>
    intro p
    induction p using ends.induction with | _ p level =>
    refine fun sized => ⟨_, fun q falls => ?_⟩
    rcases falls with lower | ⟨same, later⟩
    · exact smaller _ (by omega) q rfl
    · exact level q later (by omega)
  exact ⟨fun p => bySize _ p rfl⟩

theorem none_ends : WellFounded fun _ _ : Position => False := ⟨fun _ => ⟨_, fun _ => False.elim⟩⟩
== arithmetic
/-- Writes the definitions out, and leaves the rest to linear arithmetic. Each of its two solvers has gaps. -/
macro "settle" : tactic => `(tactic| (
  try simp only [Valid, law, Below, FallsDEFINITIONS, List.forall_mem_cons, List.not_mem_nil, false_imp_iff] at *
  all_goals first | grind (splits := 2000) (gen := 20) | omega))
== induction for normal play
theorem by_induction {below} (ends : WellFounded below)
    (safe : ∀ p q, Valid p → Move p q → below q p ∧ (law p ∨ law q))
    (winning : ∀ p, Valid p → law p → ∃ q, Move p q ∧ ¬ law q) :
    ∀ p, Valid p → (Wins p ↔ law p) ∧ (Loses p ↔ ¬ law p) := by
  intro p
  induction p using ends.induction with | _ p earlier =>
  intro valid
  have known := fun q move => earlier q (safe p q valid move).1 move.2
  have wins : Wins p ↔ ∃ q, Move p q ∧ Loses q :=
    ⟨fun | .move move lost => ⟨_, move, lost⟩, fun ⟨_, move, lost⟩ => .move move lost⟩
  have loses : Loses p ↔ ∀ q, Move p q → Wins q := ⟨fun | .always all => all, .always⟩
  have := fun q move => (safe p q valid move).2
  have := winning p valid
  clear safe winning earlier
  grind
== induction for misère play
theorem by_induction {below} (ends : WellFounded below)
    (safe : ∀ p q, Valid p → Move p q → below q p ∧ (law p ∨ law q))
    (winning : ∀ p, Valid p → law p → (∃ q, Move p q ∧ ¬ law q) ∨ ∀ q, ¬ Move p q)
    (moving : ∀ p, Valid p → ¬ law p → ∃ q, Move p q ∧ True) :
    ∀ p, Valid p → (Wins p ↔ law p) ∧ (Loses p ↔ ¬ law p) := by
  intro p
  induction p using ends.induction with | _ p earlier =>
  intro valid
  have known := fun q move => earlier q (safe p q valid move).1 move.2
  have wins : Wins p ↔ (∀ q, ¬ Move p q) ∨ ∃ q, Move p q ∧ Loses q :=
    ⟨fun | .stuck still => .inl still | .move move lost => .inr ⟨_, move, lost⟩,
      fun | .inl still => .stuck still | .inr ⟨_, move, lost⟩ => .move move lost⟩
  have loses : Loses p ↔ (∃ q, Move p q) ∧ ∀ q, Move p q → Wins q :=
    ⟨fun | .always move all => ⟨⟨_, move⟩, all⟩, fun ⟨⟨_, move⟩, all⟩ => .always move all⟩
  have := fun q move => (safe p q valid move).2
  have := winning p valid
  have := moving p valid
  clear safe winning moving earlier
  grind
== the top bit
theorem xor_cancel (a b : Nat) : a ^^^ b ^^^ b = a := by simp [Nat.xor_assoc]

theorem xor_parity (a b : Nat) : (a ^^^ b) % 2 = (a + b) % 2 := by
  have := @Nat.xor_mod_two_eq_one a b
  omega

theorem xor_zero_iff {a b : Nat} : a ^^^ b = 0 ↔ a = b :=
  ⟨fun zero => by simpa [zero] using (xor_cancel a b).symm, fun same => by simp [same]⟩

/-- Bouton's lemma: if the xor of three numbers is not 0, one of them exceeds the xor of the others. -/
theorem top_bit (a b c : Nat) : a ^^^ b = c ∨ b ^^^ c < a ∨ a ^^^ c < b ∨ a ^^^ b < c := by
  induction size : a + b + c using Nat.strongRecOn generalizing a b c with | _ _ smaller =>
  by_cases empty : a + b + c = 0
  · exact .inl (by rw [show a = 0 by omega, Nat.zero_xor]; omega)
  have halves := smaller _ (by omega) (a / 2) (b / 2) (c / 2) rfl
  have level : a / 2 ^^^ b / 2 = c / 2 → b / 2 ^^^ c / 2 = a / 2 ∧ a / 2 ^^^ c / 2 = b / 2 := fun same => by
    rw [← same, Nat.xor_comm (b / 2), xor_cancel, ← Nat.xor_assoc]; simp
  simp only [← Nat.xor_div_two] at halves level
  have := xor_parity a b; have := xor_parity a c; have := xor_parity b c
  generalize a ^^^ b = ab, a ^^^ c = ac, b ^^^ c = bc at *
  clear smaller
  grind
== induction for values
def worth : List Position → Nat
  | [] => 0
  | p :: rest => (law p).toNat ^^^ worth rest

theorem worth_append (left right) : worth (left ++ right) = worth left ^^^ worth right := by
  induction left <;> simp [worth, Nat.xor_assoc, *]

theorem total_worth (natural : ∀ p, Valid p → 0 ≤ law p) : ∀ sum, (∀ p ∈ sum, Valid p) → total sum = worth sum
  | [], _ => rfl
  | [p], valid => by have := natural p (valid p (by simp)); simp [total, worth]; omega
  | p :: q :: rest, valid => by
    have := total_worth natural (q :: rest) fun r within => valid r (.tail _ within)
    rw [total, this, nimSum]; rfl; simp

theorem by_induction {below} (ends : WellFounded below)
    (natural : ∀ p, Valid p → 0 ≤ law p)
    (safe : ∀ p option, Valid p → Move p option → (∀ q ∈ option, below q p) ∧ total option ≠ law p)
    (winning : ∀ p, Valid p → ∀ target, 0 ≤ target → target < law p → ∃ option, Move p option ∧ total option = target) :
    ∀ sum, (∀ p ∈ sum, Valid p) → ∀ value : Nat, Value sum value ↔ value = total sum := by
  have joins : ∀ p, Valid p → ∀ rest, Acc (flip Step) rest → Acc (flip Step) (p :: rest) := by
    intro p
    induction p using ends.induction with | _ p earlier =>
    intro valid rest finite
    induction finite with | intro rest after later =>
    refine ⟨_, fun next step => ?_⟩
    cases step with
    | later step => exact later _ step
    | @first _ option _ move =>
      have parts := fun q within => earlier q ((safe p option valid move).1 q within) (move.2 q within)
      clear move
      induction option with
      | nil => exact ⟨_, after⟩
      | cons q others more => exact parts q (.head _) _ (more fun r within => parts r (.tail _ within))
  have finite : ∀ sum, (∀ p ∈ sum, Valid p) → Acc (flip Step) sum := by
    intro sum valid
    induction sum with
    | nil => exact ⟨_, fun _ step => nomatch step⟩
    | cons p rest more => exact joins p (valid p (.head _)) rest (more fun q within => valid q (.tail _ within))
  have differs : ∀ sum next, Step sum next → (∀ p ∈ sum, Valid p) → (∀ p ∈ next, Valid p) ∧ worth next ≠ worth sum := by
    intro sum next step
    induction step with
    | @first p option rest move =>
      intro valid
      have := (safe p option (valid p (.head _)) move).2
      have := natural p (valid p (.head _))
      have := total_worth natural option move.2
      refine ⟨by have := move.2; grind, fun same => ?_⟩
      have := congrArg (· ^^^ worth rest) same
      simp only [worth_append, worth, xor_cancel] at this
      omega
    | @later p rest next _ more =>
      intro valid
      have ⟨stays, other⟩ := more fun q within => valid q (.tail _ within)
      refine ⟨by grind, fun same => other ?_⟩
      simpa [worth, ← Nat.xor_assoc] using congrArg ((law p).toNat ^^^ ·) same
  have reaches : ∀ sum, (∀ p ∈ sum, Valid p) → ∀ less, less < worth sum → ∃ next, Step sum next ∧ worth next = less := by
    intro sum
    induction sum with
    | nil => simp [worth]
    | cons p rest more =>
      intro valid less lower
      rw [worth] at lower
      rcases top_bit (law p).toNat (worth rest) less with same | here | there | higher
      · omega
      · have ⟨option, move, hits⟩ := winning p (valid p (.head _)) (worth rest ^^^ less : Nat) (by omega) (by omega)
        have := total_worth natural option move.2
        refine ⟨_, .first move, ?_⟩
        rw [worth_append, show worth option = worth rest ^^^ less by omega, Nat.xor_comm _ less, xor_cancel]
      · have ⟨next, step, hits⟩ := more (fun q within => valid q (.tail _ within)) _ there
        exact ⟨_, .later step, by simp [worth, hits, ← Nat.xor_assoc]⟩
      · omega
  intro sum valid
  rw [total_worth natural sum valid]
  simp only [Int.natCast_inj]
  induction finite sum valid with | intro sum _ earlier =>
  have known := fun next step => earlier next step (differs sum next step valid).1
  have differs := fun next step => (differs sum next step valid).2
  refine fun value => ⟨fun ⟨of, values, other, lower⟩ => ?_, fun same => ?_⟩
  · have agrees := fun next (step : Step sum next) => (known next step _).1 (values next step)
    have := lower (worth sum)
    have := reaches sum valid value
    clear joins finite reaches earlier known values safe winning natural lower
    grind
  · exact same ▸ .mex worth (fun next step => (known next step _).2 rfl) differs (reaches sum valid)
== facts of xor
instance : Std.Associative nimSum := ⟨by simp [nimSum, Nat.xor_assoc]⟩
instance : Std.Commutative nimSum := ⟨by simp [nimSum, Nat.xor_comm]⟩

/-- The same function, under a name that sets off no further facts. -/
def highSum := nimSum

theorem nimSum_algebra (a b : Int) : 0 ≤ nimSum a b ∧ nimSum a a = 0 ∧ nimSum b b = 0 ∧
    (0 ≤ a → nimSum a 0 = a) ∧ (0 ≤ b → nimSum b 0 = b) ∧ (0 ≤ a → 0 ≤ b → (nimSum a b = 0 ↔ a = b)) := by
  have := @xor_zero_iff a.toNat b.toNat
  simp [nimSum]; omega

theorem nimSum_top (a b c : Int) : 0 ≤ a → 0 ≤ b → 0 ≤ c →
    nimSum a b = c ∨ nimSum b c < a ∨ nimSum a c < b ∨ nimSum a b < c := by
  have := top_bit a.toNat b.toNat c.toNat
  simp only [nimSum]; omega

theorem nimSum_halves (a b : Int) (left : 0 ≤ a) (right : 0 ≤ b) :
    nimSum a b = 2 * nimSum (a / 2) (b / 2) + (a + b) % 2 := by
  have := xor_parity a.toNat b.toNat
  have := @Nat.xor_div_two a.toNat b.toNat
  simp only [nimSum, show (a / 2).toNat = a.toNat / 2 by omega, show (b / 2).toNat = b.toNat / 2 by omega]
  omega
== runs
theorem total_step (natural : ∀ p, Valid p → 0 ≤ law p) (heap : Nat → Position) (count : Nat)
    (valid : ∀ p ∈ (List.range (count + 1)).map heap, Valid p) :
    (∀ p ∈ (List.range count).map heap, Valid p) ∧
    (Valid (heap count) ∧ (count = 0 → total ((List.range count).map heap) = 0)) ∧
    total ((List.range (count + 1)).map heap) = nimSum (total ((List.range count).map heap)) (law (heap count)) := by
  have earlier : ∀ p ∈ (List.range count).map heap, Valid p := fun p within => valid p (by grind)
  refine ⟨earlier, ⟨valid _ (by grind), by rintro rfl; rfl⟩, ?_⟩
  rw [total_worth natural _ valid, total_worth natural _ earlier]
  simp [List.range_succ, worth_append, worth, nimSum]
== periods
instance (first last : Int) (holds : Int → Prop) [DecidablePred holds] :
    Decidable (∃ k, first ≤ k ∧ k ≤ last ∧ holds k) :=
  decidable_of_iff ((List.range (last + 1 - first).toNat).any fun step => holds (first + step)) <| by
    simp only [List.any_eq_true, List.mem_range, decide_eq_true_eq]
    refine ⟨fun ⟨step, _, it⟩ => ⟨_, by omega, by omega, it⟩, fun ⟨k, _, _, it⟩ => ⟨(k - first).toNat, by omega, ?_⟩⟩
    rwa [show first + (k - first).toNat = k by omega]

/-- What holds below a bound, and carries over from one period earlier beyond it, holds everywhere. -/
theorem by_period {holds : Int → Prop} (bound period : Int) (sizes : 0 < period ∧ period ≤ bound)
    (small : ¬ ∃ n, 0 ≤ n ∧ n ≤ bound - 1 ∧ ¬ holds n) (large : ∀ n, bound ≤ n → holds (n - period) → holds n) :
    ∀ n, 0 ≤ n → holds n := by
  intro n
  induction size : n.toNat using Nat.strongRecOn generalizing n with | _ _ smaller =>
  intro natural
  by_cases beyond : bound ≤ n
  · exact large n beyond (smaller _ (by omega) _ rfl (by omega))
  · exact Classical.not_not.1 fun fails => small ⟨n, natural, by omega, fails⟩
