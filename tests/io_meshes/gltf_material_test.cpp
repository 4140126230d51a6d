/// glTF's materials and textures.
#include <webp/encode.h>

#include "io_meshes/gltf.hpp"

namespace voxlume::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;

/// Which of `Gltf::add_textures` multiplies a parameter, and by which channel.
std::pair<int, Channel> source_of(const Scene& scene, const std::string& parameter) {
  const Texture& texture = material_of(scene).textures.at(parameter);
  return {scene.get(texture.bitmap).pixels.at(0).r, texture.channel};
}

TEST_F(Gltf, MapsMaterials) {
  const auto material = [&](std::string_view members) { return material_of(load_material(members)); };
  const std::string pbr =
      "'pbrMetallicRoughness':{'baseColorFactor':[1,0.5,0,0.25],'metallicFactor':0.5,'roughnessFactor':0.75}";
  const Material opaque = material(pbr);
  EXPECT_TRUE(near(opaque.color, {1, 0.5, 0}));
  EXPECT_THAT((std::array{opaque.metallic, opaque.roughness, opaque.specular, opaque.opacity}),
              ElementsAre(0.5, 0.75, 1, 1));
  EXPECT_TRUE(opaque.ignore_texture_alpha && !opaque.emit_both_sides);
  EXPECT_EQ(material(pbr + ",'alphaMode':'BLEND'").opacity, 0.25);
  EXPECT_EQ(material(pbr + ",'alphaMode':'MASK'").alpha_cutoff, 0.5);

  const Material lamp = material(
      "'doubleSided':true,'emissiveFactor':[1,0.5,0],'extensions':{'KHR_materials_emissive_strength':{'"
      "emissiveStrength':8}}");
  EXPECT_TRUE(near(lamp.emission, {8, 4, 0}));
  EXPECT_TRUE(lamp.emit_both_sides);
  const Material unlit = material(pbr + ",'extensions':{'KHR_materials_unlit':{}}");
  EXPECT_TRUE(unlit.unlit && near(unlit.color, {1, 0.5, 0}));
  EXPECT_EQ(material(pbr + ",'alphaMode':'MASK','alphaCutoff':1.5").opacity, 0);
  EXPECT_EQ(material(pbr + ",'alphaMode':'MASK','alphaCutoff':0").opacity, 1);
}

TEST_F(Gltf, GlassIsThinOrAbsorbsInWorldUnits) {
  add_textures(1);
  const std::string glass = "'transmissionFactor':1,'transmissionTexture':{'index':0}";
  const Scene sheet = load_extension("transmission", glass);
  EXPECT_TRUE(material_of(sheet).thin);
  EXPECT_THAT(source_of(sheet, "transmission"), Pair(0, Channel::red));

  lists["nodes"] = "{'mesh':0,'scale':[-2,2,2]}";
  const Material solid = material_of(load_extension(
      "transmission", glass,
      ",'KHR_materials_ior':{'ior':1.25},'KHR_materials_dispersion':{'dispersion':0.5},"
      "'KHR_materials_volume':{'thicknessFactor':3,'attenuationDistance':1.5,'attenuationColor':[1,0.5,0]}"));
  EXPECT_FALSE(solid.thin);
  EXPECT_THAT((std::array{solid.ior, solid.attenuation_distance, solid.abbe.value()}),
              ElementsAre(1.25, 1.5, 40));
  EXPECT_TRUE(near(solid.color, {1, 1, 1}) && near(solid.attenuation_color, {1, 0.5, 0}));
  const Scene endless = load_extension(
      "transmission", glass, ",'KHR_materials_volume':{'thicknessFactor':3,'attenuationColor':[1,0,0]}");
  EXPECT_TRUE(near(material_of(endless).attenuation_color, {1, 1, 1}));
}

TEST_F(Gltf, ReadsSpecularCoatAndSheen) {
  add_textures(3);
  const Scene specular = load_extension("specular",
                                        "'specularFactor':0.5,'specularColorFactor':[25,1,0],"
                                        "'specularTexture':{'index':0},'specularColorTexture':{'index':1}");
  EXPECT_EQ(material_of(specular).specular, 0.5);
  EXPECT_TRUE(near(material_of(specular).specular_color, {25, 1, 0}));
  EXPECT_THAT(source_of(specular, "specular"), Pair(0, Channel::alpha));
  EXPECT_EQ(source_of(specular, "specular_color").first, 1);

  const Scene coated = load_extension(
      "clearcoat",
      "'clearcoatFactor':0.5,'clearcoatRoughnessFactor':0.25,'clearcoatTexture':{'index':0},"
      "'clearcoatRoughnessTexture':{'index':1},'clearcoatNormalTexture':{'index':2,'scale':2}");
  const Material& coat = material_of(coated);
  EXPECT_THAT((std::array{coat.coat, coat.coat_roughness, coat.coat_normal_scale}),
              ElementsAre(0.5, 0.25, 2));
  EXPECT_THAT(source_of(coated, "coat"), Pair(0, Channel::red));
  EXPECT_THAT(source_of(coated, "coat_roughness"), Pair(1, Channel::green));
  EXPECT_EQ(coated.get(coat.coat_normal_texture.bitmap).pixels[0].r, 2);

  EXPECT_EQ(material_of(load_extension("sheen", "")).sheen, 0);
  const Scene velvet = load_extension("sheen",
                                      "'sheenColorFactor':[0.5,0,1],'sheenRoughnessFactor':0.75,"
                                      "'sheenColorTexture':{'index':0},'sheenRoughnessTexture':{'index':1}");
  EXPECT_TRUE(near(material_of(velvet).sheen_color * material_of(velvet).sheen, {0.5, 0, 1}));
  EXPECT_EQ(material_of(velvet).sheen_roughness, 0.75);
  EXPECT_EQ(source_of(velvet, "sheen_color").first, 0);
  EXPECT_THAT(source_of(velvet, "sheen_roughness"), Pair(1, Channel::alpha));
}

TEST_F(Gltf, AFilmsTextureRunsBetweenItsThicknesses) {
  add_textures(1);
  EXPECT_EQ(material_of(load_extension("iridescence", "'iridescenceFactor':1")).film_nanometers, 400);
  for (const auto& [minimum, maximum] : {std::pair{200.0f, 800.0f}, {500, 0}}) {
    const Scene scene = load_extension(
        "iridescence", fmt::format("'iridescenceFactor':1,'iridescenceThicknessTexture':{{'index':0}},"
                                   "'iridescenceThicknessMinimum':{},'iridescenceThicknessMaximum':{}",
                                   minimum, maximum));
    const Material& film = material_of(scene);
    const Texture& texture = film.textures.at("film_thickness");
    EXPECT_EQ(texture.channel, Channel::green);
    EXPECT_FLOAT_EQ(film.film_nanometers * texture.low, minimum);
    EXPECT_FLOAT_EQ(film.film_nanometers * texture.high, maximum);
  }
}

TEST_F(Gltf, ReadsAnisotropyAndDiffuseTransmission) {
  add_textures(1);
  const Scene brushed = load_extension(
      "anisotropy",
      "'anisotropyStrength':0.5,'anisotropyRotation':7.853981634,'anisotropyTexture':{'index':0}");
  EXPECT_EQ(material_of(brushed).anisotropy, 0.5);
  EXPECT_FLOAT_EQ(material_of(brushed).anisotropy_degrees, 90);
  EXPECT_TRUE(material_of(brushed).anisotropy_direction_texture.bitmap);
  EXPECT_THAT(source_of(brushed, "anisotropy"), Pair(0, Channel::blue));

  const Scene leaf = load_extension(
      "diffuse_transmission", "'diffuseTransmissionFactor':0.25,'diffuseTransmissionTexture':{'index':0}");
  EXPECT_TRUE(material_of(leaf).thin);
  EXPECT_EQ(material_of(leaf).subsurface, 0.25);
  EXPECT_THAT(source_of(leaf, "subsurface"), Pair(0, Channel::alpha));
}

TEST_F(Gltf, ValuesBeyondOurRangesAreClamped) {
  const Material material = material_of(
      load_extension("ior", "'ior':1000",
                     ",'KHR_materials_specular':{'specularColorFactor':[1e300,-1,1]},'KHR_materials_"
                     "dispersion':{'dispersion':100},"
                     "'KHR_materials_transmission':{'transmissionFactor':2},'KHR_materials_emissive_strength'"
                     ":{'emissiveStrength':1e300},"
                     "'KHR_materials_volume':{'thicknessFactor':1,'attenuationDistance':3.4e38}"));
  EXPECT_THAT((std::array{material.ior, material.transmission, material.abbe.value()}), ElementsAre(5, 1, 1));
  EXPECT_TRUE(near(material.specular_color, {100, 0, 1}) && near(material.emission, {0, 0, 0}));
  EXPECT_GT(material.attenuation_distance, 1e11);
}

TEST_F(Gltf, SpecularGlossinessKeepsItsReflectance) {
  const auto head_on = [](const Material& m) {
    return m.specular_color * (m.specular * std::pow((m.ior - 1) / (m.ior + 1), 2.0f));
  };
  const auto load_glossy = [&](const std::string& members) {
    return load_extension("pbrSpecularGlossiness", "'glossinessFactor':0.75," + members);
  };
  const Material gold = material_of(load_glossy("'diffuseFactor':[0,0,0,1],'specularFactor':[1,0.75,0.25]"));
  EXPECT_TRUE(near(head_on(gold), {1, 0.75, 0.25}) && near(gold.color, {0, 0, 0}));
  EXPECT_EQ(gold.roughness, 0.25);
  const Material chalk = material_of(load_glossy("'diffuseFactor':[0.5,0,0,1],'specularFactor':[0,0,0]"));
  EXPECT_TRUE(near(chalk.color, {0.5, 0, 0}));
  EXPECT_EQ(chalk.metallic + chalk.specular, 0);
  EXPECT_TRUE(near(head_on(material_of(load_extension("ior", "'ior':0"))), {1, 1, 1}));

  add_textures(1);
  const Scene scene = load_glossy("'specularGlossinessTexture':{'index':0}");
  const Texture& gloss = material_of(scene).textures.at("roughness");
  EXPECT_THAT((std::array{material_of(scene).roughness, gloss.low, gloss.high}), ElementsAre(1, 1, 0.25));
  EXPECT_EQ(gloss.channel, Channel::alpha);
  EXPECT_EQ(source_of(scene, "specular_color").first, 0);
}

TEST_F(Gltf, TheNormalMapHasTheFirstSetOfCoordinatesAndOcclusionIsNotRead) {
  accessor(floats({1, 2, 3, 4, 5, 6}), "'componentType':5126,'type':'VEC2','count':3");
  more_attributes = ",'TEXCOORD_0':0,'TEXCOORD_1':1";
  add_textures(2);
  append(lists["images"], "'uri':'gone.png'");
  append(lists["textures"], "'source':2");
  const Scene scene = load_material(
      "'pbrMetallicRoughness':{'baseColorTexture':{'index':0}},"
      "'normalTexture':{'index':1,'texCoord':1,'scale':0.5},'occlusionTexture':{'index':2}");
  EXPECT_THAT(scene.warnings, IsEmpty());
  EXPECT_EQ(material_of(scene).normal_scale, 0.5);
  EXPECT_TRUE(material_of(scene).color_texture.second_uvs && !material_of(scene).normal_texture.second_uvs);
  EXPECT_EQ(mesh_of(scene).uvs.at(1), (Float2{3, 4}));
  EXPECT_EQ(mesh_of(scene).second_uvs.at(1), (Float2{1, 0}));
}

TEST_F(Gltf, TangentsFollowAMirroringSkinAndAlphaNeedsAnAlphaMode) {
  accessor(floats({1, 0, 0, 1, 1, 0, 0, -1, 1, 0, 0, 0.5}), "'componentType':5126,'type':'VEC4','count':3");
  accessor(floats({0, 0, 1, 0, 0, 1, 0, 0, 1}), "'componentType':5126,'type':'VEC3','count':3");
  accessor(std::string(12, 0), "'componentType':5121,'type':'VEC4','count':3");
  add_textures(1);
  more_attributes = ",'TANGENT':1,'COLOR_0':1,'NORMAL':2,'JOINTS_0':3,'WEIGHTS_0':1";
  const Scene opaque = load_material("'normalTexture':{'index':0}");
  EXPECT_THAT(mesh_of(opaque).alphas, IsEmpty());
  EXPECT_TRUE(near(mesh_of(opaque).tangents.at(1).direction, {1, 0, 0}));
  EXPECT_EQ(mesh_of(opaque).tangents.at(1).handedness, -1);

  lists["nodes"] = "{'mesh':0,'skin':0},{'scale':[-2,2,2]}";
  lists["skins"] = "{'joints':[1]}";
  const Scene mirrored = load_material("'normalTexture':{'index':0},'alphaMode':'BLEND'");
  EXPECT_THAT(mesh_of(mirrored).alphas, ElementsAre(1, 0, 0.5));
  const Tangent tangent = mesh_of(mirrored).tangents.at(0);
  EXPECT_TRUE(near(tangent.direction, {-1, 0, 0}));
  EXPECT_TRUE(
      near(cross(mesh_of(mirrored).normals.at(0), tangent.direction) * tangent.handedness, {0, 1, 0}));
}

TEST_F(Gltf, ChoosesAVariantByName) {
  EXPECT_THAT([&] { load({.variant = "Red"}); },
              fails_with(R"(model.glb: it has no variant "Red", nor any)"));
  extra = ",'extensions':{'KHR_materials_variants':{'variants':[{'name':'Red'},{'name':'Blue'}]}}";
  lists["materials"] = "{'name':'plain'},{'name':'navy'}";
  primitive(
      "'attributes':{'POSITION':0},'material':0,'extensions':{'KHR_materials_variants':{'mappings':[{'"
      "material':1,'variants':[1]}]}}");
  EXPECT_THAT(load().variants, ElementsAre("Red", "Blue"));
  EXPECT_EQ(material_of(load()).name, "plain");
  EXPECT_EQ(material_of(load({.variant = "Red"})).name, "plain");
  EXPECT_EQ(material_of(load({.variant = "Blue"})).name, "navy");
  EXPECT_THAT([&] { load({.variant = "Green"}); }, fails_with(R"("Green", only "Red", "Blue")"));

  scratch.write(
      "room.json",
      R"({"version": 1, "objects": [{"file": "model.glb", "variant": "Blue"}, {"file": "model.glb"}]})");
  const Scene room = load_scene(scratch / "room.json");
  EXPECT_EQ(material_of(room, 0).name, "navy");
  EXPECT_EQ(material_of(room, 1).name, "plain");
}

TEST_F(Gltf, ReadsWebpTextures) {
  const std::vector<Rgba8> texels{{1, 2, 3, 255}, {200, 100, 50, 128}};
  std::uint8_t* packed = nullptr;
  const std::size_t size = WebPEncodeLosslessRGBA(&texels[0].r, 2, 1, 8, &packed);
  const std::string file(packed, packed + size);
  WebPFree(packed);
  lists["extensionsRequired"] = "'EXT_texture_webp'";
  lists["images"] = "{'uri':'a.webp'}";
  lists["textures"] = "{'extensions':{'EXT_texture_webp':{'source':0}}}";
  scratch.write("a.webp", file);
  const Scene scene = load_material("'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}");
  EXPECT_EQ(scene.get(material_of(scene).color_texture.bitmap).pixels, texels);
  scratch.write("a.webp", file.substr(0, size - 8));
  EXPECT_THAT(load().warnings, ElementsAre(HasSubstr("a.webp")));
}

TEST_F(Gltf, ReadsOnlyTheTexturesInUse) {
  accessor(floats({1, 2, 3, 4, 5, 6}), "'componentType':5126,'type':'VEC2','count':3");
  more_attributes = ",'TEXCOORD_0':0,'TEXCOORD_1':1";
  scratch.write("a.tga", tga({{1, 2, 3}}));
  scratch.write("damaged.png", "\x89PNG");
  lists["images"] = "{'uri':'a.tga'},{'uri':'gone.png'},{'uri':'damaged.png'}";
  lists["textures"] = "{'source':0,'sampler':0},{'source':1},{'source':2}";
  lists["samplers"] = "{'wrapS':33071,'wrapT':33648,'magFilter':9728}";
  const Scene scene = load_material(
      "'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'texCoord':1,'extensions':"
      "{'KHR_texture_transform':{'offset':[0.5,0.25],'scale':[2,3],'rotation':1.5707963268}}}}");
  EXPECT_THAT(scene.warnings, IsEmpty());
  EXPECT_EQ(mesh_of(scene).uvs.at(1), (Float2{3, 4}));
  const Texture& texture = material_of(scene).color_texture;
  EXPECT_THAT(scene.get(texture.bitmap).pixels, ElementsAre(Rgba8{1, 2, 3}));
  EXPECT_TRUE(texture.nearest && texture.wrap_u == Wrap::clamp && texture.wrap_v == Wrap::mirror);
  EXPECT_THAT((std::array{texture.u_axis.y, texture.v_axis.x, texture.offset.x}), ElementsAre(-2, 3, 0.5));

  EXPECT_THAT(load_material("'pbrMetallicRoughness':{'baseColorTexture':{'index':1}}").warnings,
              ElementsAre(HasSubstr("gone.png")));
  const Scene dark = load_material("'emissiveFactor':[1,1,1],'emissiveTexture':{'index':2}");
  EXPECT_THAT(dark.warnings, ElementsAre(HasSubstr("damaged.png")));
  EXPECT_EQ(material_of(dark).emission, Color{});
}

TEST_F(Gltf, WarnsOnceOfFactorsOutOfRange) {
  lists["materials"] =
      "{'alphaMode':'MASK','alphaCutoff':1.5,'extensions':{'KHR_materials_ior':{'ior':0},"
      "'KHR_materials_transmission':{'transmissionFactor':1},"
      "'KHR_materials_volume':{'thicknessFactor':1,'attenuationDistance':3.4e38}}},"
      "{'name':'Felt','pbrMetallicRoughness':{'roughnessFactor':7}},{'emissiveFactor':[-3,0,0]}";
  std::string primitives;
  for (int i = 0; i < 3; ++i)
    append(primitives, fmt::format("'attributes':{{'POSITION':0}},'material':{}", i));
  lists["meshes"] = "{'primitives':[" + primitives + "]}";
  const Scene scene = load();
  EXPECT_THAT(
      scene.warnings,
      ElementsAre(HasSubstr("materials[1] \"Felt\": roughness is 7, but takes a number from 0 to 1")));
  EXPECT_EQ(scene.get(Id<Material>{1}).roughness, 1);
  EXPECT_EQ(scene.get(Id<Material>{2}).emission, Color{});
}

}  // namespace
}  // namespace voxlume::testing
