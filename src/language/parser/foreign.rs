//! What books and other dice tools write, and how it is written here. `pattern.rs` has the key.

/// One kind of notation that is refused.
pub struct Foreign {
    pub fault: &'static str,
    /// Each pattern with its rewrite.
    pub forms: &'static [(&'static str, &'static str)],
    /// Where there are two readings: what the first is for, the second, and what that is for.
    pub otherwise: Option<[&'static str; 3]>,
}

const fn kind(fault: &'static str, forms: &'static [(&'static str, &'static str)]) -> Foreign {
    Foreign { fault, forms, otherwise: None }
}

/// Where two rewrites would do, the earlier is offered.
#[rustfmt::skip]
pub const FOREIGN: &[Foreign] = &[
    kind("a roll stands alone, with no command or square brackets", &[
        ("[[/r E]]", "$1"), ("[[/roll E]]", "$1"), ("[[E]]", "$1"),
        ("/r ", ""), ("/roll ", ""), ("/gmroll ", ""), ("!r ", ""), ("!roll ", ""),
        ("output ", ""), ("roll D", "$1"),
    ]),
    kind("percentile dice are written with their size", &[
        ("Od00", "$1d100"), ("Od000", "$1d1000"), ("Od%%", "$1d1000"),
    ]),
    kind("a die is written as its count, `d` and its size, with no spaces", &[
        ("O_d N", "$1d$2"), ("Nd", "$1d6"), ("N dice", "$1d6"), ("Ds", "$1"), ("D's", "$1"), ("D’s", "$1"),
        ("NwN", "$1d$2"), ("NtN", "$1d$2"), ("NkN", "$1d10!!kh$2"), ("NкN", "$1d$2"), ("NдN", "$1d$2"),
        ("Od{-1,_0,_1}", "$1dF"), ("Od{-1..1}", "$1dF"), ("Od{1..N}", "$1d$2"),
    ]),
    Foreign {
        fault: "an `x` with no spaces could multiply or explode",
        forms: &[("Dx_N", "$1 * $2")],
        otherwise: Some(["to multiply", "$1x=$2", "to explode on $2"]),
    },
    kind("times is `*`, or `x` with a space on each side", &[
        ("Dx_(", "$1 * ("), ("NxD", "$1 x $2"), ("Nx ", "$1 x "),
    ]),
    kind("advantage is two dice, keeping one", &[
        ("Od20_adv", "2d20kh"), ("Od20_advantage", "2d20kh"), ("Od20a", "2d20kh"),
        ("Od20 with advantage", "2d20kh"), ("Od20E adv", "2d20kh$2"), ("Od20E advantage", "2d20kh$2"),
        ("Od20E with advantage", "2d20kh$2"), ("adv(Od20)", "2d20kh"),
        ("Od20_dis", "2d20kl"), ("Od20_disadv", "2d20kl"), ("Od20_disadvantage", "2d20kl"),
        ("Od20 with disadvantage", "2d20kl"), ("Od20E dis", "2d20kl$2"),
        ("Od20E disadvantage", "2d20kl$2"), ("Od20E with disadvantage", "2d20kl$2"),
        ("dis(Od20)", "2d20kl"),
    ]),
    Foreign {
        fault: "a bare `d` does not say which dice to drop",
        forms: &[("DdN", "$1dl$2")],
        otherwise: Some(["to drop the lowest", "($1)d$2", "to roll that many dice"]),
    },
    kind("dice are kept with `kh` or `kl`, and dropped with `dh` or `dl`", &[
        ("Dk", "$1kh"), ("DbN", "$1kh$2"), ("DwN", "$1kl$2"), ("DhO", "$1kh$2"), ("DlO", "$1kl$2"),
        ("DplO", "$1dl$2"), ("DphO", "$1dh$2"), ("D_-_l", "$1dl1"), ("D_-_h", "$1dh1"),
        ("D drop lowest N", "$1dl$2"), ("D drop highest N", "$1dh$2"),
        ("D drop lowest", "$1dl1"), ("D drop the lowest", "$1dl1"), ("D drop highest", "$1dh1"),
        ("D keep highest N", "$1kh$2"), ("D keep lowest N", "$1kl$2"), ("D keep N", "$1kh$2"),
        ("D keep highest", "$1kh"), ("D keep lowest", "$1kl"),
        ("[highest N of D]", "$2kh$1"), ("[lowest N of D]", "$2kl$1"),
        ("highest N of D", "$2kh$1"), ("lowest N of D", "$2kl$1"), ("best N of D", "$2kh$1"),
        ("1@D", "$1kh"),
    ]),
    kind("the higher or lower of two rolls is `max` or `min`", &[
        ("{E,E}kh1", "max($1, $2)"), ("{E,E}kh", "max($1, $2)"), ("{E,E}k1", "max($1, $2)"),
        ("{E,E}kl1", "min($1, $2)"), ("{E,E}kl", "min($1, $2)"),
        ("[highest of E and E]", "max($1, $2)"), ("[lowest of E and E]", "min($1, $2)"),
    ]),
    kind("dice explode with `!`, or with `x` and a test", &[
        ("DxN", "$1x=$2"), ("DeCN", "$1x$2$3"), ("DeN", "$1x=$2"), ("De", "$1!"), ("D!N", "$1x=$2"),
        ("[explode D]", "$1!"), ("explode D", "$1!"), ("exploding D", "$1!"), ("D exploding", "$1!"),
    ]),
    kind("each die is bounded with `min` and `max`", &[("DmiN", "$1min$2"), ("DmaN", "$1max$2")]),
    kind("successes are counted with `cs` and a test", &[
        ("DtN", "$1cs>=$2"), ("DsCN", "$1cs$2$3"), ("DcCN", "$1cs$2$3"), ("[count N in D]", "$2cs=$1"),
    ]),
    kind("marks for criticals and sorting do not change a roll", &[
        ("DcsCNcfCN", "$1"), ("DcsNcfN", "$1"), ("Od20cfCN", "$1d20"), ("Od20cfN", "$1d20"),
        ("Od20ScsCN", "$1d20$2"), ("Dsa", "$1"), ("Dsd", "$1"),
    ]),
    kind("these suffixes are out of order", &[("DSS", "$1$3$2")]),
    kind("a suffix follows its dice with no space", &[("D S N", "$1$2$3"), ("D min N", "$1min$2"), ("D max N", "$1max$2"), ("D S", "$1$2")]),
    Foreign {
        fault: "a single `=` sets a value",
        forms: &[("D_=_N", "$1 == $2")],
        otherwise: Some(["to compare the sum", "$1cs=$2", "to count the dice that match"]),
    },
    kind("this is not a comparison", &[
        ("=>", ">="), ("=<", "<="), ("<>", "!="), ("===", "=="), ("vs dc_N", ">= $1"), ("vs. dc_N", ">= $1"),
        ("vs N", ">= $1"), ("vs. N", ">= $1"), ("dc_N", ">= $1"),
    ]),
    kind("a chance is a die and a comparison", &[("N in N", "d$2 <= $1"), ("N-in-N", "d$2 <= $1")]),
    kind("a power is written with `pow`", &[("D_^_N", "pow($1, $2)"), ("N_^_N", "pow($1, $2)"), ("N_**_N", "pow($1, $2)")]),
    Foreign {
        fault: "a number before a bracket could be an average or a multiplier",
        forms: &[("N_(DE)", "($2$3)")],
        otherwise: Some(["for the roll", "$1 * ($2$3)", "to multiply"]),
    },
    Foreign {
        fault: "a number before a bracket could be an average or a multiplier",
        forms: &[("N_(D)", "$2")],
        otherwise: Some(["for the roll", "$1 * $2", "to multiply"]),
    },
    kind("the parts of a price have only spaces between them", &[
        ("M._M.", "$1 $2"), ("M_,_M", "$1 $2"), ("M, and M", "$1 $2"), ("M_&_M", "$1 $2"), ("M._M", "$1 $2"), ("M.", "$1"),
    ]),
    kind("thousands are marked with a comma", &[
        ("N T", "$1,$2"), ("N'T", "$1,$2"), ("N’T", "$1,$2"), ("N.T.T", "$1,$2,$3"), ("Nk", "$1_000"),
    ]),
    kind("decimals are marked with a point", &[("N,M", "$1.$2")]),
    kind("a fraction is written as a decimal or a percentage", &[
        ("½_D", "$1 * 0.5"),
        ("N_½", "$1.5"), ("N_¼", "$1.25"), ("N_¾", "$1.75"), ("½", "0.5"), ("¼", "0.25"), ("¾", "0.75"),
        ("N 1/2", "$1.5"),
    ]),
    kind("a share of something is a product", &[("N% of ", "$1% * "), ("N.N% of ", "$1.$2% * ")]),
    kind("a chance is written with `chance`", &[("N% chance", "chance($1%)")]),
    kind("a roll takes no label", &[("_[W]", ""), ("_[W W]", "")]),
];
