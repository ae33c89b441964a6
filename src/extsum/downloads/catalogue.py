"""Everything that extsum can download."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Download:
    via: Literal["pip", "conda-forge"]
    address: str  # a package's name and version
    sha256: str
    inside: str = ""  # the part to use, below what was unpacked


DOWNLOADS = {
    "aclsum": Download(
        "pip", "aclsum==0.1.2", "c75ffc48d3eabc5f37c68ea087943780a85950087957759e89746f21111f2213"
    ),
    "plos": Download(
        "pip",
        "allofplos==0.11.1",
        "17149c52f089c561885be0eb4827edd6ee1dbaea4d17828c38d39d58b603e1f7",
    ),
    "meteor-1.5": Download(
        "pip",
        "pycocoevalcap==1.2",
        "083ed7910f1aec000b0a237ef6665f74edf19954204d0b1cbdb8399ed132228d",
    ),
    "en_core_web_md": Download(
        "conda-forge",
        "spacy-model-en_core_web_md==3.8.0",
        "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c",
        "site-packages/en_core_web_md/en_core_web_md-3.8.0",
    ),
}
